// PJRT, the C interface of XLA's plug-ins, as pjrt_c_api.h declares it. A test holds these tables against that header.
import koffi from 'koffi';

/** The fields of each struct after `struct_size` and `extension_start`. Every one of them takes a word of 8 bytes. */
export const STRUCTS = {
  NamedValue: ['name', 'name_size', 'type', 'int64_value', 'value_size'],
  Program: ['code', 'code_size', 'format', 'format_size'],
  ExecuteOptions: [],
} as const;

/** Each function's place in `PJRT_Api`, and the fields of its one argument, as far as we use them. */
// prettier-ignore
export const FUNCTIONS = {
  Error_Destroy: [0, ['error']],
  Error_Message: [1, ['error', 'message', 'message_size']],
  Error_GetCode: [2, ['error', 'code']],
  Plugin_Initialize: [3, []],
  Event_Destroy: [5, ['event']],
  Event_Await: [8, ['event']],
  Client_Create: [10, ['create_options', 'num_options', 'kv_get_callback', 'kv_get_user_arg', 'kv_put_callback', 'kv_put_user_arg', 'client']],
  Client_PlatformName: [12, ['client', 'platform_name', 'platform_name_size']],
  Client_PlatformVersion: [14, ['client', 'platform_version', 'platform_version_size']],
  Client_AddressableDevices: [16, ['client', 'addressable_devices', 'num_addressable_devices']],
  Client_Compile: [20, ['client', 'program', 'compile_options', 'compile_options_size', 'executable']],
  Client_BufferFromHostBuffer: [22, ['client', 'data', 'type', 'dims', 'num_dims', 'byte_strides', 'num_byte_strides', 'host_buffer_semantics', 'device', 'memory', 'device_layout', 'done_with_host_buffer', 'buffer']],
  DeviceDescription_Kind: [26, ['device_description', 'device_kind', 'device_kind_size']],
  Device_GetDescription: [29, ['device', 'device_description']],
  Device_MemoryStats: [34, ['device', 'bytes_in_use', 'peak_bytes_in_use', 'peak_bytes_in_use_is_set', 'num_allocs', 'num_allocs_is_set', 'largest_alloc_size', 'largest_alloc_size_is_set', 'bytes_limit', 'bytes_limit_is_set']],
  Executable_Destroy: [40, ['executable']],
  Executable_Serialize: [49, ['executable', 'serialized_bytes', 'serialized_bytes_size', 'serialized_executable', 'serialized_executable_deleter']],
  LoadedExecutable_Destroy: [50, ['executable']],
  LoadedExecutable_GetExecutable: [51, ['loaded_executable', 'executable']],
  LoadedExecutable_Execute: [55, ['executable', 'options', 'argument_lists', 'num_devices', 'num_args', 'output_lists', 'device_complete_events']],
  Executable_DeserializeAndLoad: [56, ['client', 'serialized_executable', 'serialized_executable_size', 'loaded_executable']],
  Buffer_Destroy: [58, ['buffer']],
  Buffer_ToHostBuffer: [70, ['src', 'host_layout', 'dst', 'dst_size', 'event']],
} as const;

export const ENUMS = {
  Buffer_Type_PRED: 1,
  Buffer_Type_S32: 4,
  Buffer_Type_F32: 11,
  Buffer_Type_C64: 14,
  Error_Code_RESOURCE_EXHAUSTED: 8,
  HostBufferSemantics_kImmutableOnlyDuringCall: 0,
  NamedValue_kFloat: 3,
  NamedValue_kBool: 4,
} as const;

/** A plug-in refuses a struct that is shorter than its own. Later versions only add fields, whose default is zero. */
export const SPARE_WORDS = 32;
/** Where `PJRT_Api` has its version and its first function, in bytes. */
export const API_OFFSETS = { major: 32, minor: 36, functions: 40 };

/** An address in the plug-in's memory. */
export type Pointer = bigint;
/** An array stands for its address. */
type Word = bigint | number | ArrayBufferView;
type StructName = keyof typeof STRUCTS;
type Fields<Name extends StructName> = Record<(typeof STRUCTS)[Name][number], Word>;
type FunctionName = keyof typeof FUNCTIONS;
type Field<Name extends FunctionName> = (typeof FUNCTIONS)[Name][1][number];

/** An array of words keeps alive the arrays whose addresses it holds. */
const pointedTo = new WeakMap<BigUint64Array, readonly Word[]>();

export function words(values: readonly Word[]): BigUint64Array {
  const array = new BigUint64Array(values.length);
  values.forEach((value, at) => (array[at] = typeof value === 'object' ? koffi.address(value) : BigInt(value)));
  pointedTo.set(array, values);
  return array;
}

function layOut(fields: readonly string[], given: Partial<Record<string, Word>>, spare: number): Word[] {
  const values = [...fields.map((field) => given[field] ?? 0), ...new Array<number>(spare).fill(0)];
  return [8 * (2 + values.length), 0, ...values];
}

export const struct = <Name extends StructName>(name: Name, fields: Fields<Name>): BigUint64Array =>
  words(layOut(STRUCTS[name], fields, SPARE_WORDS));

/** In an array, structs lie side by side, with no room to spare. */
export const structs = <Name extends StructName>(name: Name, all: Fields<Name>[]): BigUint64Array =>
  words(all.flatMap((fields) => layOut(STRUCTS[name], fields, 0)));

/** A copy of some of the plug-in's memory. */
export const bytesAt = (address: Pointer, size: bigint): Buffer =>
  size ? Buffer.from(new Uint8Array(koffi.view(address, Number(size))).slice().buffer) : Buffer.alloc(0);

export class PjrtError extends Error {
  readonly code: number;

  constructor(message: string, code: number) {
    super(message);
    this.code = code;
  }
}

/** C code runs on koffi's own stack, of 2 MB. XLA's compiler is used to a main thread's 8. */
export function enlargeStack(): void {
  try {
    koffi.config({ sync_stack_size: 2 ** 24 });
  } catch {
    // The size is fixed once koffi has loaded any library.
  }
}

const Signature = koffi.proto('uintptr_t', ['void *']);

/** Calls a C function that takes one pointer. */
export const invoke = (address: Pointer, argument: Pointer | BigUint64Array): Pointer =>
  BigInt(koffi.call(address, Signature, argument));

/** A plug-in's table of functions. */
export class Api {
  readonly version: string;
  /** koffi unloads a library that nothing refers to. */
  readonly library: unknown;
  readonly #table: Pointer;

  constructor(file: string) {
    const library = (this.library = koffi.load(file));
    this.#table = BigInt(library.func('uintptr_t GetPjrtApi()')());
    const [major, minor] = [API_OFFSETS.major, API_OFFSETS.minor].map((at) => koffi.decode(this.#table, at, 'int'));
    this.version = `${major}.${minor}`;
    if (major !== 0) throw new Error(`It speaks PJRT ${this.version}, and we know only the versions below 1.`);
  }

  addressOf(name: FunctionName): Pointer {
    return BigInt(koffi.decode(this.#table, API_OFFSETS.functions + 8 * FUNCTIONS[name][0], 'uintptr_t'));
  }

  /** Gives all fields as the function left them, or throws its error. */
  call<Name extends FunctionName>(name: Name, given: Partial<Record<Field<Name>, Word>>): Record<Field<Name>, bigint> {
    const fields: readonly Field<Name>[] = FUNCTIONS[name][1];
    const args = words(layOut(fields, given, SPARE_WORDS));
    const error = invoke(this.addressOf(name), args);
    // These two return nothing, so what we read is chance.
    if (error && name !== 'Error_Message' && name !== 'Error_Destroy') throw this.#take(error);
    return Object.fromEntries(fields.map((field, at) => [field, args[2 + at]])) as Record<Field<Name>, bigint>;
  }

  #take(error: Pointer): PjrtError {
    const { message, message_size } = this.call('Error_Message', { error });
    const taken = new PjrtError(
      String(bytesAt(message, message_size)),
      Number(this.call('Error_GetCode', { error }).code),
    );
    this.call('Error_Destroy', { error });
    return taken;
  }
}
