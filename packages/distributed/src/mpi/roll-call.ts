import type { Library, Request } from './library.ts';
import { poll } from './poll.ts';

const TAG = 1;
const NOTICE_BYTES = 96;

/** What a rank does next: a collective call, in words, with the bytes that it brings; or its exit. */
type Notice = [call: string, byteLength: number] | [call: typeof EXIT, exitCode: number];
const EXIT = 'exit';

/** A collective cannot go ahead because of what another rank did. */
export class BrokenJobError extends Error {
  override name = 'BrokenJobError';
}

/**
 * Before each collective, and at its exit, a rank tells all others what it is about to do. So a rank that has left,
 * or that makes another call, is an error on every rank, where bare MPI would hang or mix up the data.
 */
export class RollCall {
  /** The other ranks, starting from the next, so that not all send to the same one first. */
  readonly peers: number[];
  /** Once set, no collective can work any more. */
  failure: BrokenJobError | undefined;
  /** A rank that called a collective after this one had begun to exit. */
  stranded: { rank: number; call: string } | undefined;

  readonly #library: Library;
  readonly #rank: number;
  readonly #expected = new Map<number, Request<Buffer>>();
  readonly #exited = new Set<number>();
  #unsent: Request[] = [];

  constructor(library: Library, rank: number, worldSize: number) {
    this.#library = library;
    this.#rank = rank;
    this.peers = Array.from({ length: worldSize - 1 }, (_, i) => (rank + 1 + i) % worldSize);
  }

  /** Waits until all ranks make this call, and gives the `byteLength` of each, by rank. */
  agreeOn(call: string, byteLength = 0): number[] {
    if (this.failure) throw this.failure;
    const byteLengths: number[] = [];
    byteLengths[this.#rank] = byteLength;
    this.#announce([call, byteLength]);

    const missing = new Set(this.peers);
    poll(() => {
      for (const peer of missing) {
        const notice = this.#hear(peer);
        if (!notice) continue;
        if (notice[0] !== call) throw (this.failure = this.#explain(call, peer, notice));
        byteLengths[peer] = notice[1];
        missing.delete(peer);
      }
      return this.#isAllSent() && missing.size === 0;
    });
    return byteLengths;
  }

  announceExit(exitCode: number): void {
    this.#announce([EXIT, exitCode]);
  }

  /** Whether all ranks have announced their exit. No message is under way then, so MPI can be finalized. */
  haveAllExited(): boolean {
    for (const peer of this.peers) {
      const notice = this.#exited.has(peer) ? undefined : this.#hear(peer);
      if (notice && notice[0] !== EXIT) this.stranded ??= { rank: peer, call: notice[0] };
    }
    return this.#isAllSent() && this.#exited.size === this.peers.length;
  }

  #announce(notice: Notice): void {
    const bytes = Buffer.allocUnsafe(NOTICE_BYTES).fill(' ');
    bytes.write(JSON.stringify(notice));
    for (const peer of this.peers) this.#unsent.push(this.#library.send(bytes, peer, TAG));
  }

  #isAllSent(): boolean {
    this.#unsent = this.#unsent.filter((request) => !this.#library.isDone(request));
    return this.#unsent.length === 0;
  }

  #hear(peer: number): Notice | undefined {
    const request = this.#expected.get(peer) ?? this.#library.receive(Buffer.allocUnsafe(NOTICE_BYTES), peer, TAG);
    this.#expected.set(peer, request);
    if (!this.#library.isDone(request)) return undefined;
    this.#expected.delete(peer);
    const notice: Notice = JSON.parse(request.bytes.toString());
    if (notice[0] === EXIT) this.#exited.add(peer);
    return notice;
  }

  #explain(call: string, peer: number, [theirCall, exitCode]: Notice): BrokenJobError {
    return new BrokenJobError(
      theirCall === EXIT
        ? `Rank ${peer} exited with code ${exitCode} while rank ${this.#rank} was waiting for it in ${call}.`
        : `Rank ${this.#rank} called ${call}, but rank ${peer} called ${theirCall}. ` +
            'Every rank must make the same collective calls, in the same order.',
    );
  }
}
