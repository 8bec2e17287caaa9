import { createRequire } from 'node:module';
import { constants } from 'node:os';
import type * as Koffi from 'koffi';
import { libraryCandidates } from './library-candidates.ts';

export const LIBRARY_VARIABLE = 'X_TRAIN_MPI_LIBRARY';

/** A transfer under way. It holds its bytes, so that they are not collected while MPI uses them. */
export interface Request<Bytes extends ArrayBufferView = ArrayBufferView> {
  readonly handle: Uint8Array;
  readonly bytes: Bytes;
}

/** The MPI calls that we use, on MPI_COMM_WORLD and in bytes. MPI's default handler ends the job if one fails. */
export interface Library {
  readonly path: string;
  init(): { rank: number; worldSize: number };
  send(bytes: ArrayBufferView, to: number, tag: number): Request;
  receive<Bytes extends ArrayBufferView>(bytes: Bytes, from: number, tag: number): Request<Bytes>;
  broadcast(bytes: ArrayBufferView, root: number): Request;
  /** Also moves all other transfers along. */
  isDone(request: Request): boolean;
  finalize(): void;
  abort(exitCode: number): void;
}

type Native = ReturnType<typeof Koffi.load>;

/** The values of mpi.h's constants, which differ by implementation. */
interface Abi {
  world: number | bigint;
  byte: number | bigint;
  funneled: number;
}

export function loadLibrary(named: string | undefined): Library {
  const koffi = loadKoffi();
  // As it loads, the transport UCX tests its hooks on memory: it grows the heap by a page, and then shrinks it even if
  // growing failed. That frees a page in use whenever V8 has put its code right behind the heap.
  process.env.UCX_MEM_EVENTS ??= 'no';
  const failures: string[] = [];
  for (const path of named ? [named] : libraryCandidates()) {
    try {
      // Open MPI's plug-ins look for its symbols in the global scope.
      return bind(koffi.load(path, { global: true }), path);
    } catch (error) {
      failures.push(`  ${path}: ${(error as Error).message}`);
    }
  }
  throw new Error(
    `no usable MPI library was found. Install MPICH or Open MPI, or set ${LIBRARY_VARIABLE} to the path of ` +
      `the libmpi that belongs to your launcher. Tried:\n${failures.join('\n')}`,
  );
}

function loadKoffi(): typeof Koffi {
  try {
    return createRequire(import.meta.url)('koffi');
  } catch (cause) {
    const [problem = ''] = (cause as Error).message.split('\n');
    const cure = problem.startsWith("Cannot find module 'koffi'") ? ' Install it with `npm install koffi`.' : '';
    throw new Error(`the package koffi, which calls MPI, did not load (${problem}).${cure}`, { cause });
  }
}

function findSymbol(native: Native, name: string): bigint | undefined {
  try {
    return native.symbol(name);
  } catch {
    return undefined;
  }
}

function abiOf(native: Native): Abi {
  if (findSymbol(native, 'MPI_Abi_get_version')) {
    const major = new Int32Array(1);
    native.func('int MPI_Abi_get_version(int *, int *)')(major, new Int32Array(1));
    const isStandardAbi = major[0]! >= 1;
    if (isStandardAbi) return { world: 0x101, byte: 0x247, funneled: 1024 };
  }
  const openMpiWorld = findSymbol(native, 'ompi_mpi_comm_world');
  if (openMpiWorld) return { world: openMpiWorld, byte: native.symbol('ompi_mpi_byte'), funneled: 1 };
  return { world: 0x44000000, byte: 0x4c00010d, funneled: 1 };
}

function bind(native: Native, path: string): Library {
  // Handles are declared pointer-sized: MPICH's 32-bit ones travel in the same registers.
  const initThread = native.func('int MPI_Init_thread(void *, void *, int, int *)');
  const commRank = native.func('int MPI_Comm_rank(uintptr_t, int *)');
  const commSize = native.func('int MPI_Comm_size(uintptr_t, int *)');
  const isend = native.func('int MPI_Isend(void *, int, uintptr_t, int, int, uintptr_t, void *)');
  const irecv = native.func('int MPI_Irecv(void *, int, uintptr_t, int, int, uintptr_t, void *)');
  const ibcast = native.func('int MPI_Ibcast(void *, int, uintptr_t, int, uintptr_t, void *)');
  const test = native.func('int MPI_Test(void *, int *, void *)');
  const abort = native.func('int MPI_Abort(uintptr_t, int)');
  const finalize = native.func('int MPI_Finalize()');
  const { world, byte, funneled } = abiOf(native);
  // koffi unloads libraries at exit, when Open MPI's patch on munmap still points into one. This reference prevents it.
  native.func('void *dlopen(const char *, int)')(path, constants.dlopen.RTLD_NOW);
  const answer = new Int32Array(new ArrayBuffer(4));
  const status = new Uint8Array(new ArrayBuffer(64));

  function ask(question: (communicator: Abi['world'], answer: Int32Array) => unknown): number {
    question(world, answer);
    return answer[0]!;
  }

  function start<Bytes extends ArrayBufferView>(call: typeof isend, bytes: Bytes, ...where: number[]): Request<Bytes> {
    const handle = Buffer.allocUnsafe(8).fill(0);
    // V8 keeps a small typed array on its moving heap until someone asks for its buffer.
    void bytes.buffer;
    call(bytes, bytes.byteLength, byte, ...where, world, handle);
    return { handle, bytes };
  }

  return {
    path,
    init() {
      initThread(null, null, funneled, answer);
      return { rank: ask(commRank), worldSize: ask(commSize) };
    },
    send: (bytes, to, tag) => start(isend, bytes, to, tag),
    receive: (bytes, from, tag) => start(irecv, bytes, from, tag),
    broadcast: (bytes, root) => start(ibcast, bytes, root),
    isDone({ handle }) {
      test(handle, answer, status);
      return answer[0] !== 0;
    },
    finalize: () => void finalize(),
    abort: (exitCode) => void abort(world, exitCode),
  };
}
