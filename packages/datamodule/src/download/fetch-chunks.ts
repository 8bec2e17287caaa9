import { proxyDispatcher } from '@x/platform/proxy';
import type { ProgressDisplay } from './progress.ts';

export interface Transfer {
  timeout: number;
  signal: AbortSignal | undefined;
  display: ProgressDisplay | undefined;
}

/** The body at `url`. It throws on an error status, a broken connection, or `timeout` milliseconds of silence. */
export async function* fetchChunks(url: URL, { timeout, signal, display }: Transfer): AsyncGenerator<Uint8Array> {
  const connection = new AbortController();
  const silence = setTimeout(() => connection.abort(new Error(`the server sent nothing for ${timeout} ms`)), timeout);
  const abort = (): void => connection.abort(signal!.reason);
  signal?.addEventListener('abort', abort);
  try {
    signal?.throwIfAborted();
    const response = await fetch(url, {
      signal: connection.signal,
      headers: { 'accept-encoding': 'identity' },
      dispatcher: await proxyDispatcher(),
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
    const length = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
    const total = length === null ? undefined : Number(length);
    let received = 0;
    display?.update({ received, total });
    for await (const chunk of response.body ?? []) {
      silence.refresh();
      received += chunk.length;
      display?.update({ received, total });
      yield chunk;
    }
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener('abort', abort);
    connection.abort();
    display?.stop?.();
  }
}
