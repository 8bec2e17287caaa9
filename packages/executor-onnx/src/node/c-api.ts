import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Koffi from 'koffi';

/** The functions of ONNX Runtime's C API that we call: the place of each in its table, and its arguments. */
const FUNCTIONS = {
  CreateEnv: [3, 'int str array'],
  DisableTelemetryEvents: [6, 'pointer'],
  CreateSessionFromArray: [8, 'pointer array size_t pointer array'],
  Run: [9, 'pointer pointer array array size_t array size_t array'],
  CreateSessionOptions: [10, 'array'],
  DisableMemPattern: [17, 'pointer'],
  SetSessionLogSeverityLevel: [22, 'pointer int'],
  SetSessionGraphOptimizationLevel: [23, 'pointer int'],
  SetIntraOpNumThreads: [24, 'pointer int'],
  CreateTensorWithDataAsOrtValue: [49, 'pointer array size_t array size_t int array'],
  CreateCpuMemoryInfo: [69, 'int int array'],
  AddSessionConfigEntry: [130, 'pointer str str'],
  CreateAndRegisterAllocator: [144, 'pointer pointer pointer'],
} as const;
const RELEASES = { Env: 92, Status: 93, Session: 95, Value: 96, SessionOptions: 100 };
const GET_ERROR_MESSAGE = 2;
/** The table only grows, so an old version of it serves. */
const API_VERSION = 18;
const POINTER_BYTES = 8;

/** Pointers travel as numbers, and typed arrays by their address. */
const C_TYPES: Record<string, string | undefined> = { pointer: 'uintptr_t', array: 'void *' };
const FILES: Record<string, string | undefined> = { darwin: 'libonnxruntime.1.dylib', win32: 'onnxruntime.dll' };

type Argument = number | string | ArrayBufferView;
type Call = (...args: Argument[]) => void;

/** Each function throws if its status is an error. */
export type CApi = Record<keyof typeof FUNCTIONS, Call> & {
  release: Record<keyof typeof RELEASES, (pointer: number) => void>;
  /** Calls a function that writes a pointer to its last argument, and gives that pointer. */
  create(call: Call, ...args: Argument[]): number;
  addressOf(bytes: Uint8Array): bigint;
};

/** The library that lies in the package onnxruntime-node, at `folder`. */
export function loadCApi(folder: string): CApi {
  const koffi: typeof Koffi = createRequire(import.meta.url)('koffi');
  const { platform, arch } = process;
  const library = koffi.load(join(folder, 'bin/napi-v6', platform, arch, FILES[platform] ?? 'libonnxruntime.so.1'));
  const entry = (table: bigint, place: number, result: string, args: string): ((...args: Argument[]) => unknown) => {
    const types = args.split(' ').map((type) => C_TYPES[type] ?? type);
    return koffi.decode(koffi.decode(table, place * POINTER_BYTES, 'void *'), koffi.proto(result, types));
  };
  const table = entry(library.func('void *OrtGetApiBase()')(), 0, 'void *', 'uint32_t')(API_VERSION) as bigint;

  const messageOf = entry(table, GET_ERROR_MESSAGE, 'str', 'pointer');
  const releases = Object.entries(RELEASES).map(([name, place]) => [name, entry(table, place, 'void', 'pointer')]);
  const release = Object.fromEntries(releases) as CApi['release'];
  const calls = Object.entries(FUNCTIONS).map(([name, [place, args]]) => {
    const call = entry(table, place, 'uintptr_t', args);
    const checked: Call = (...given) => {
      const status = call(...given) as number;
      if (!status) return;
      const message = String(messageOf(status));
      release.Status(status);
      throw new Error(`ONNX Runtime failed: ${message}`);
    };
    return [name, checked];
  });

  const created = new BigUint64Array(1);
  return {
    ...(Object.fromEntries(calls) as Record<keyof typeof FUNCTIONS, Call>),
    release,
    create(call, ...args) {
      call(...args, created);
      return Number(created[0]);
    },
    addressOf: (bytes) => koffi.address(bytes),
  };
}
