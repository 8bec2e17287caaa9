import { unescape } from 'node:querystring';

const LOGIN_HINT = 'set MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD';

/** A failed call. The status is 0 if no answer came. */
export class MlflowError extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(message: string, status: number, code: string | undefined) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Calls MLflow's REST API. Credentials stay in private fields and are cut from every message. */
export class MlflowClient {
  /** Safe to show. */
  readonly address: string;
  readonly #headers: Record<string, string> = { 'content-type': 'application/json' };
  readonly #secrets: string[];
  readonly #timeoutMs: number;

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
    this.#secrets = [basic, password, token].filter((secret): secret is string => Boolean(secret));
  }

  /** A GET without a body, a POST with one. */
  async call<Answer>(endpoint: string, body: object | undefined, signal: AbortSignal): Promise<Answer> {
    const request = new AbortController();
    const abort = (): void => request.abort(new Error('no answer in time'));
    const timer = setTimeout(abort, this.#timeoutMs).unref();
    signal.addEventListener('abort', abort);
    try {
      signal.throwIfAborted();
      const response = await fetch(`${this.address}/api/2.0/mlflow/${endpoint}`, {
        method: body ? 'POST' : 'GET',
        headers: this.#headers,
        body: JSON.stringify(body),
        // A login page behind a redirect would pass for a delivery.
        redirect: 'error',
        signal: request.signal,
      });
      const answer = parseAnswer(await response.text());
      if (response.ok && answer) return answer as Answer;
      const detail = answer?.message ?? (response.ok ? 'the answer is not JSON' : response.statusText);
      const reason = this.#redact(`HTTP ${response.status}: ${detail}`);
      const hint = response.status === 401 ? `; ${LOGIN_HINT}` : '';
      throw new MlflowError(reason + hint, response.status, answer?.error_code);
    } catch (error) {
      if (error instanceof MlflowError) throw error;
      const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
      throw new MlflowError(this.#redact(cause?.message || cause?.code || message), 0, undefined);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }

  #redact(text: string): string {
    return this.#secrets.reduce((safe, secret) => safe.replaceAll(secret, '***'), text).slice(0, 300);
  }
}

function parseAnswer(text: string): { message?: string; error_code?: string } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
