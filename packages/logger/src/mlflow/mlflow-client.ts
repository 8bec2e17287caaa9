import { unescape } from 'node:querystring';
import { Readable } from 'node:stream';
import { proxyDispatcher, rootCause } from '@x/platform/proxy';
import type { Dispatcher } from 'undici';

const LOGIN_HINT = 'set MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD';

/** A failed call. The status is 0 if no answer came. */
export class MlflowError extends Error {
  readonly status: number;
  readonly code: string | undefined;
  /** How long the server has asked us to wait. */
  readonly retryAfterMs: number;

  constructor(message: string, status: number, code?: string, retryAfterMs = 0) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Whether the fault may lie in what was sent. A file store calls a name that it cannot hold an internal error. */
export function isRefusal(error: unknown): error is MlflowError {
  return error instanceof MlflowError && [400, 403, 404, 413, 422, 500].includes(error.status) && !error.retryAfterMs;
}

interface Upload {
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  size: number;
  onProgress(): void;
}

/** Calls MLflow's REST API. Credentials stay in private fields and are cut from every message. */
export class MlflowClient {
  /** Safe to show. */
  readonly address: string;
  readonly #headers: Record<string, string> = {};
  readonly #secrets: string[];
  readonly #timeoutMs: number;
  #dispatcher: ReturnType<typeof proxyDispatcher> | undefined;

  constructor(trackingUri: string | undefined, timeoutMs: number) {
    if (!trackingUri)
      throw new TypeError("MlflowLogger needs the server's address: set trackingUri or MLFLOW_TRACKING_URI.");
    const url = URL.canParse(trackingUri) ? new URL(trackingUri) : undefined;
    // An "@" further on means that a password with a reserved character was taken for part of the address.
    if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.pathname.includes('@')) {
      throw new TypeError("MLflow's address must be an http:// or https:// URL, with any password percent-encoded.");
    }
    this.address = url.origin + url.pathname.replace(/\/+$/, '');
    this.#timeoutMs = timeoutMs;

    const { MLFLOW_TRACKING_USERNAME, MLFLOW_TRACKING_PASSWORD, MLFLOW_TRACKING_TOKEN } = process.env;
    const username = unescape(url.username) || MLFLOW_TRACKING_USERNAME;
    const password = unescape(url.password) || MLFLOW_TRACKING_PASSWORD;
    const token = MLFLOW_TRACKING_TOKEN?.trim();
    const basic = username && password && Buffer.from(`${username}:${password}`).toString('base64');
    if (basic) this.#headers.authorization = `Basic ${basic}`;
    else if (token) {
      if (/[^ -~]/.test(token)) throw new TypeError('MLFLOW_TRACKING_TOKEN must be one line of ASCII. Copy it again.');
      this.#headers.authorization = `Bearer ${token}`;
    } else if (username || password) {
      throw new TypeError('MLflow needs both MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or neither.');
    }
    const workspace = process.env.MLFLOW_WORKSPACE?.trim();
    if (workspace && /[^ -~]/.test(workspace)) throw new TypeError('MLFLOW_WORKSPACE must be one line of ASCII.');
    if (workspace) this.#headers['x-mlflow-workspace'] = workspace;
    this.#secrets = [basic, password, token].filter((secret): secret is string => Boolean(secret));
  }

  /** A GET without a body, a POST with one. */
  call<Answer>(endpoint: string, body: object | undefined, signal: AbortSignal): Promise<Answer> {
    return this.#request(`mlflow/${endpoint}`, signal, () => ({
      method: body ? 'POST' : 'GET',
      headers: { ...this.#headers, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    }));
  }

  /** Puts a file in the server's store of artifacts. It may take any time, as long as bytes keep going. */
  async upload(path: string, { chunks, size, onProgress }: Upload, signal: AbortSignal): Promise<void> {
    async function* watched(timer: NodeJS.Timeout): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        timer.refresh();
        onProgress();
        yield chunk;
      }
    }
    await this.#request(`mlflow-artifacts/artifacts/${path}`, signal, (timer) => ({
      method: 'PUT',
      headers: { ...this.#headers, 'content-type': 'application/octet-stream', 'content-length': String(size) },
      body: Readable.from(watched(timer), { objectMode: false }),
    }));
  }

  async #request<Answer>(
    path: string,
    signal: AbortSignal,
    describe: (timer: NodeJS.Timeout) => Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body'>,
  ): Promise<Answer> {
    const request = new AbortController();
    const abort = (): void => request.abort(new Error('no answer in time'));
    const timer = setTimeout(abort, this.#timeoutMs).unref();
    signal.addEventListener('abort', abort);
    try {
      signal.throwIfAborted();
      // `fetch` refuses the ports that browsers block, and follows a redirect to a login page as if it had delivered.
      const { request: send } = await import('undici');
      const {
        statusCode: status,
        statusText,
        headers,
        body,
      } = await send(`${this.address}/api/2.0/${path}`, {
        ...describe(timer),
        dispatcher: (await (this.#dispatcher ??= proxyDispatcher())) as Dispatcher | undefined,
        signal: request.signal,
      });
      const answer = parseAnswer(await body.text());
      if (status >= 300 && status < 400) throw new Error('unexpected redirect');
      if (status < 300 && answer) return answer as Answer;
      const detail = answer?.message ?? (status < 300 ? 'the answer is not JSON' : statusText);
      const reason = this.#redact(`HTTP ${status}: ${detail}`);
      const hint = status === 401 ? `; ${LOGIN_HINT}` : '';
      throw new MlflowError(reason + hint, status, answer?.error_code, retryAfterMs(String(headers['retry-after'])));
    } catch (error) {
      if (error instanceof MlflowError) throw error;
      throw new MlflowError(this.#redact(rootCause(error)), 0);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }

  #redact(text: string): string {
    return this.#secrets.reduce((safe, secret) => safe.replaceAll(secret, '***'), text).slice(0, 300);
  }
}

/** The header holds seconds or a date. */
function retryAfterMs(value: string): number {
  return Math.max(/^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now(), 0) || 0;
}

function parseAnswer(text: string): { message?: string; error_code?: string } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
