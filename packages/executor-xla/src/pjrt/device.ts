// A plug-in's first device: its buffers, its executables, and the events that say when its work is done.
import type { DType, Elements, Type } from '@x/graph';
import { Api, bytesAt, enlargeStack, ENUMS, invoke, struct, structs, words, type Pointer } from './api.ts';
import { loadCudaLibraries } from './cuda-wheels.ts';

const ELEMENT_TYPES: Record<DType, number> = {
  bool: ENUMS.Buffer_Type_PRED,
  int32: ENUMS.Buffer_Type_S32,
  float32: ENUMS.Buffer_Type_F32,
  complex64: ENUMS.Buffer_Type_C64,
};

/** XLA would take three quarters of the card at once, and never more. Here it grows, so that processes can share one. */
const CLIENT_OPTIONS = [
  ['preallocate', ENUMS.NamedValue_kBool, 0],
  ['memory_fraction', ENUMS.NamedValue_kFloat, new Uint32Array(Float32Array.of(0.95).buffer)[0]!],
] as const;

export class Device {
  /** XLA's name for the kind of hardware, such as `cuda`. */
  readonly platform: string;
  readonly name: string;
  readonly version: string;
  readonly #api: Api;
  readonly #client: Pointer;
  readonly #device: Pointer;
  /** The event of the execution that was launched last, until someone waits for it. */
  #running: Pointer | undefined;

  constructor(api: Api) {
    this.#api = api;
    const options = CLIENT_OPTIONS.map(([name, type, int64_value]) => {
      return { name: Buffer.from(name), name_size: name.length, type, int64_value, value_size: 1 };
    });
    const create_options = structs('NamedValue', options);
    const { client } = api.call('Client_Create', { create_options, num_options: options.length });
    const devices = api.call('Client_AddressableDevices', { client });
    if (!devices.num_addressable_devices) throw new Error('No visible GPU devices.');
    this.#client = client;
    this.#device = bytesAt(devices.addressable_devices, 8n).readBigUInt64LE();

    const platform = api.call('Client_PlatformName', { client });
    const version = api.call('Client_PlatformVersion', { client });
    const { device_description } = api.call('Device_GetDescription', { device: this.#device });
    const kind = api.call('DeviceDescription_Kind', { device_description });
    this.platform = String(bytesAt(platform.platform_name, platform.platform_name_size));
    this.name = String(bytesAt(kind.device_kind, kind.device_kind_size));
    this.version = `PJRT ${api.version}, ${String(bytesAt(version.platform_version, version.platform_version_size)).split('\n').at(-1)}`;
  }

  /** The elements may change as soon as this returns. */
  upload({ dtype, shape }: Type, data: Elements): Pointer {
    const { buffer, done_with_host_buffer } = this.#api.call('Client_BufferFromHostBuffer', {
      ...{ client: this.#client, device: this.#device, data, type: ELEMENT_TYPES[dtype] },
      ...{ dims: words(shape), num_dims: shape.length },
      host_buffer_semantics: ENUMS.HostBufferSemantics_kImmutableOnlyDuringCall,
    });
    this.#api.call('Event_Destroy', { event: done_with_host_buffer });
    return buffer;
  }

  /** Copies buffers into arrays. `meanwhile` runs once the copies are queued, so they do not wait for what it launches. */
  download(buffers: readonly Pointer[], into: readonly Elements[], meanwhile?: () => void): void {
    const events: Pointer[] = [];
    try {
      into.forEach((dst, at) => {
        if (dst.length === 0) return;
        events.push(this.#api.call('Buffer_ToHostBuffer', { src: buffers[at]!, dst, dst_size: dst.byteLength }).event);
      });
      meanwhile?.();
    } finally {
      // Also after a failure, or the plug-in might write to an array that has been collected.
      this.#await(events);
    }
  }

  /** Work that is queued on the buffer still finishes. A donated buffer must be freed too. */
  free(buffer: Pointer): void {
    this.#api.call('Buffer_Destroy', { buffer });
  }

  compile(text: string, options: Uint8Array): Pointer {
    const [code, format] = [Buffer.from(text), Buffer.from('mlir')];
    return this.#api.call('Client_Compile', {
      client: this.#client,
      program: struct('Program', { code, code_size: code.length, format, format_size: format.length }),
      ...{ compile_options: options, compile_options_size: options.length },
    }).executable;
  }

  serialize(loaded_executable: Pointer): Buffer {
    const { executable } = this.#api.call('LoadedExecutable_GetExecutable', { loaded_executable });
    try {
      const result = this.#api.call('Executable_Serialize', { executable });
      const bytes = bytesAt(result.serialized_bytes, result.serialized_bytes_size);
      invoke(result.serialized_executable_deleter, result.serialized_executable);
      return bytes;
    } finally {
      this.#api.call('Executable_Destroy', { executable });
    }
  }

  deserialize(bytes: Uint8Array): Pointer {
    const args = { client: this.#client, serialized_executable: bytes, serialized_executable_size: bytes.length };
    return this.#api.call('Executable_DeserializeAndLoad', args).loaded_executable;
  }

  unload(executable: Pointer): void {
    this.#api.call('LoadedExecutable_Destroy', { executable });
  }

  /** Queues an execution, and gives its results at once. If it fails later, so does whatever reads them. */
  launch(executable: Pointer, args: readonly Pointer[], resultCount: number): Pointer[] {
    const [results, event] = [new BigUint64Array(resultCount), new BigUint64Array(1)];
    this.#api.call('LoadedExecutable_Execute', {
      ...{ executable, options: struct('ExecuteOptions', {}), num_devices: 1, num_args: args.length },
      ...{ argument_lists: words([words(args)]), output_lists: words([results]), device_complete_events: event },
    });
    if (this.#running) this.#api.call('Event_Destroy', { event: this.#running });
    this.#running = event[0];
    return [...results];
  }

  /** Waits for the last execution, and throws its error. */
  finish(): void {
    const event = this.#running;
    this.#running = undefined;
    if (event) this.#await([event]);
  }

  /** In bytes. */
  memory(): { used: number; limit: number | undefined } {
    const stats = this.#api.call('Device_MemoryStats', { device: this.#device });
    return {
      used: Number(stats.bytes_in_use),
      limit: stats.bytes_limit_is_set ? Number(stats.bytes_limit) : undefined,
    };
  }

  #await(events: readonly Pointer[]): void {
    let failure: unknown;
    for (const event of events) {
      try {
        this.#api.call('Event_Await', { event });
      } catch (error) {
        failure ??= error;
      }
      this.#api.call('Event_Destroy', { event });
    }
    if (failure) throw failure;
  }
}

const apis = new Map<string, Api>();
const devices = new Map<string, Device>();

/** A plug-in is started once in a process, and stays. */
export function openDevice(plugin: string): Device {
  if (devices.has(plugin)) return devices.get(plugin)!;
  if (!apis.has(plugin)) {
    enlargeStack();
    loadCudaLibraries(plugin);
    const api = new Api(plugin);
    api.call('Plugin_Initialize', {});
    apis.set(plugin, api);
  }
  const device = new Device(apis.get(plugin)!);
  devices.set(plugin, device);
  process.once('exit', () => {
    try {
      // CUDA must not be unloaded under a step that still runs.
      device.finish();
    } catch {
      // Nothing read that step's results.
    }
  });
  return device;
}
