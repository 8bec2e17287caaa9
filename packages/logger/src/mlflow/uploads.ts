import { open } from 'node:fs/promises';
import { warn } from '../core/warn.ts';
import { isRefusal, type MlflowClient } from './mlflow-client.ts';
import type { RemoteRun } from './remote-run.ts';

const MAX_ATTEMPTS = 3;

/** A file is read when its turn comes, and is never held in memory. */
export type Artifact = { file: string } | { text: string };

/** The artifacts that wait for a run. One that cannot be uploaded is given up, with a warning. */
export class Uploads {
  /** By name, so that a newer version takes the place of one that still waits. */
  readonly waiting = new Map<string, Artifact>();
  readonly #client: MlflowClient;
  readonly #warned = new Set<string>();
  #attempts = 0;

  constructor(client: MlflowClient) {
    this.#client = client;
  }

  async sendNext(run: RemoteRun, signal: AbortSignal, onProgress: () => void): Promise<void> {
    const [name, artifact] = [...this.waiting][0]!;
    // Any other kind of address, such as s3://, is one that only the store's own client can write to.
    const folder = /^(?:mlflow-artifacts:(?:\/\/[^/]*)?|https?:.*\/mlflow-artifacts\/artifacts)\/(.+)/.exec(
      run.artifactUri ?? '',
    )?.[1];
    try {
      if (folder) {
        const path = `${folder}/${name.split('/').map(encodeURIComponent).join('/')}`;
        await this.#upload(path, artifact, signal, onProgress);
      } else {
        this.#warnOnce(
          'MLflow gets no artifacts, since its server does not store them for this experiment. ' +
            'Start the server with --serve-artifacts and use a new experiment, or pass artifacts: false.',
        );
      }
    } catch (error) {
      const isFinal = isRefusal(error) ? error.status !== 500 : 'syscall' in (error as Error);
      if (signal.aborted || (!isFinal && ++this.#attempts < MAX_ATTEMPTS)) throw error;
      this.#warnOnce(`Cannot upload "${name}" to MLflow (${(error as Error).message}).`);
    }
    this.#attempts = 0;
    if (this.waiting.get(name) === artifact) this.waiting.delete(name);
  }

  async #upload(path: string, artifact: Artifact, signal: AbortSignal, onProgress: () => void): Promise<void> {
    if ('text' in artifact) {
      const bytes = Buffer.from(artifact.text);
      return this.#client.upload(path, { chunks: [bytes], size: bytes.length, onProgress }, signal);
    }
    // An open file stays whole, even if it is replaced or deleted meanwhile.
    const file = await open(artifact.file);
    try {
      const { size } = await file.stat();
      const chunks = size === 0 ? [] : file.createReadStream({ end: size - 1, autoClose: false });
      await this.#client.upload(path, { chunks, size, onProgress }, signal);
    } finally {
      await file.close();
    }
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) warn(message);
    this.#warned.add(message);
  }
}
