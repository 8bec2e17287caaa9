import { deserialize, serialize } from 'node:v8';
import { checkAllReduce, checkBroadcast } from '../check-arguments.ts';
import type { Communicator, ReduceOp, ReducibleArray } from '../communicator.ts';
import type { Placement } from '../placement.ts';
import type { Library, Request } from './library.ts';
import { poll } from './poll.ts';
import { reduceInRankOrder } from './reduce-in-rank-order.ts';
import type { RollCall } from './roll-call.ts';

const TAG = 2;
/** Arrays travel in pieces of this size, which bounds the scratch space and keeps counts within MPI's 32 bits. */
const PIECE_BYTES = 4 * 2 ** 20;
/** Up to this much from all ranks together, a second exchange takes longer than adding it all on every rank. */
const SMALL_BYTES = 2 ** 17;
const GATHER_LIMIT_BYTES = 2 ** 30;
/** MPI moves data only while it is polled. */
const TRANSFER_SLEEP_MS = 0.01;

const ARRAY_TYPES = { Float32Array, Float64Array, Int32Array };

const typeName = (values: ArrayBufferView): string => Object.prototype.toString.call(values).slice(8, -1);

export class MpiCommunicator implements Communicator {
  readonly rank: number;
  readonly localRank: number;
  readonly worldSize: number;

  readonly #library: Library;
  readonly #peers: number[];
  readonly #rollCall: RollCall;
  readonly #scratch: ArrayBuffer;

  constructor(library: Library, rollCall: RollCall, { rank, localRank, worldSize }: Placement) {
    this.rank = rank;
    this.localRank = localRank;
    this.worldSize = worldSize;
    this.#library = library;
    this.#rollCall = rollCall;
    this.#peers = rollCall.peers;
    this.#scratch = new ArrayBuffer(PIECE_BYTES + worldSize * Float64Array.BYTES_PER_ELEMENT);
  }

  allReduce(values: ReducibleArray, op: ReduceOp = 'sum'): void {
    checkAllReduce(values, op);
    this.#rollCall.agreeOn(`allReduce(${typeName(values)}(${values.length}), ${op})`);
    if (values.byteLength * this.worldSize <= SMALL_BYTES) return this.#allReduceSmall(values, op);
    const pieceLength = PIECE_BYTES / values.BYTES_PER_ELEMENT;
    for (let start = 0; start < values.length; start += pieceLength) {
      this.#allReducePiece(values.subarray(start, start + pieceLength), op);
    }
  }

  broadcast(values: ArrayBufferView, root = 0): void {
    checkBroadcast(values, root, this.worldSize);
    this.#rollCall.agreeOn(`broadcast(${typeName(values)} of ${values.byteLength} bytes, ${root})`);
    for (let start = 0; start < values.byteLength; start += PIECE_BYTES) {
      const length = Math.min(PIECE_BYTES, values.byteLength - start);
      this.#finish([this.#library.broadcast(new Uint8Array(values.buffer, values.byteOffset + start, length), root)]);
    }
  }

  allGather<T>(value: T): T[] {
    const own = serialize(value);
    if (own.length > GATHER_LIMIT_BYTES) {
      throw new RangeError(`allGather takes up to 1 GiB from a rank, but got ${own.length} bytes. Gather it in parts.`);
    }
    const parts = this.#rollCall
      .agreeOn('allGather()', own.length)
      .map((byteLength, rank) => (rank === this.rank ? own : Buffer.alloc(byteLength)));
    this.#exchange(() => own, parts);
    return parts.map((bytes) => deserialize(bytes));
  }

  barrier(): void {
    this.#rollCall.agreeOn('barrier()');
  }

  /**
   * Each rank reduces one share of the piece, then hands it to all others. MPI_Allreduce moves as many bytes, but its
   * order of additions, and so the bits, depend on the library, its tuning and which ranks share a host.
   */
  #allReducePiece(piece: ReducibleArray, op: ReduceOp): void {
    const shareLength = Math.ceil(piece.length / this.worldSize);
    const shares = Array.from({ length: this.worldSize }, (_, rank) =>
      piece.subarray(rank * shareLength, (rank + 1) * shareLength),
    );
    const own = shares[this.rank]!;
    const ArrayType = ARRAY_TYPES[typeName(piece) as keyof typeof ARRAY_TYPES];
    const parts = shares.map((_, rank) =>
      rank === this.rank ? own : new ArrayType(this.#scratch, rank * own.byteLength, own.length),
    );
    this.#exchange((peer) => shares[peer]!, parts);
    reduceInRankOrder(parts, this.rank, op);
    this.#exchange(() => own, shares);
  }

  /** The same bits in one exchange. */
  #allReduceSmall(values: ReducibleArray, op: ReduceOp): void {
    const ArrayType = ARRAY_TYPES[typeName(values) as keyof typeof ARRAY_TYPES];
    const parts = Array.from({ length: this.worldSize }, (_, rank) =>
      rank === this.rank ? values : new ArrayType(this.#scratch, rank * values.byteLength, values.length),
    );
    this.#exchange(() => values, parts);
    reduceInRankOrder(parts, this.rank, op);
  }

  /** Sends `outgoing(peer)` to every other rank, and fills `incoming[peer]` from it. */
  #exchange(outgoing: (peer: number) => ArrayBufferView, incoming: ArrayBufferView[]): void {
    const requests: Request[] = [];
    for (const peer of this.#peers) {
      if (incoming[peer]!.byteLength > 0) requests.push(this.#library.receive(incoming[peer]!, peer, TAG));
    }
    for (const peer of this.#peers) {
      if (outgoing(peer).byteLength > 0) requests.push(this.#library.send(outgoing(peer), peer, TAG));
    }
    this.#finish(requests);
  }

  #finish(requests: Request[]): void {
    for (const request of requests) poll(() => this.#library.isDone(request), TRANSFER_SLEEP_MS);
  }
}
