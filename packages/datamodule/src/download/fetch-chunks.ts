import { proxyDispatcher } from '@x/platform/proxy';
import type { ProgressDisplay } from './progress.ts';

export interface Transfer {
  timeout: number;
  headers: Readonly<Record<string, string>> | undefined;
  signal: AbortSignal | undefined;
  display: ProgressDisplay | undefined;
}

/** An answer with an error status. */
export class StatusError extends Error {
  /** Whether the same request may succeed later. */
  readonly isPassing: boolean;
  /** How long the server asked to be left alone, in milliseconds. */
  readonly pause: number;

  constructor({ status, statusText, headers }: Response) {
    super(`the server answered ${status} ${statusText}`);
    this.isPassing = status >= 500 || status === 408 || status === 429;
    this.pause = 1000 * Number(headers.get('retry-after')) || 0;
  }
}

/**
 * The body at `url`, from byte `offset` on or, if the server cannot do that, from the start. Each chunk comes with its
 * position. It throws on an error status, a broken connection, or `timeout` milliseconds of silence.
 */
export async function* fetchChunks(
  url: URL,
  offset: number,
  { timeout, headers, signal, display }: Transfer,
): AsyncGenerator<{ chunk: Uint8Array; position: number }> {
  const connection = new AbortController();
  const silence = setTimeout(() => connection.abort(new Error(`the server sent nothing for ${timeout} ms`)), timeout);
  const abort = (): void => connection.abort(signal!.reason);
  signal?.addEventListener('abort', abort);
  try {
    signal?.throwIfAborted();
    const response = await fetch(url, {
      signal: connection.signal,
      headers: { ...headers, 'accept-encoding': 'identity', ...(offset > 0 && { range: `bytes=${offset}-` }) },
      dispatcher: await proxyDispatcher(),
    });
    // There is nothing past the offset, so the checksum decides.
    if (response.status === 416 && offset > 0) return;
    if (!response.ok) throw new StatusError(response);
    const length = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
    let received = response.status === 206 ? offset : 0;
    const total = length === null ? undefined : received + Number(length);
    display?.update({ received, total });
    for await (const chunk of response.body ?? []) {
      yield { chunk, position: received };
      silence.refresh();
      received += chunk.length;
      display?.update({ received, total });
    }
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener('abort', abort);
    connection.abort();
  }
}
