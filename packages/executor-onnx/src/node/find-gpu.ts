import type { Gpu } from '../running/options.ts';

/** Vulkan's kinds of device, the best first: discrete, integrated, virtual, and then software. */
const KINDS = [2, 1, 3, 4];
const SOFTWARE = 4;
const MAX_DEVICES = 32;
/** Sizes and offsets in Vulkan's structures. */
const [INSTANCE_INFO_SIZE, PROPERTIES_SIZE, KIND_AT, NAME_AT] = [64, 1024, 16, 20];

/** The adapter that WebGPU would take. ONNX Runtime does not tell, so Vulkan is asked, which every GPU's driver has. */
export async function findGpu(): Promise<Gpu | undefined> {
  if (process.platform === 'darwin')
    return process.arch === 'arm64' ? { name: 'Apple GPU', isSoftware: false } : undefined;
  let vulkan;
  try {
    vulkan = (await import('koffi')).default.load(process.platform === 'win32' ? 'vulkan-1.dll' : 'libvulkan.so.1');
  } catch {
    return undefined;
  }
  const [info, instance] = [new Uint32Array(INSTANCE_INFO_SIZE / 4).fill(1, 0, 1), new BigUint64Array(1)];
  if (vulkan.func('int vkCreateInstance(void *, void *, void *)')(info, null, instance) !== 0) return undefined;
  const [count, handles] = [Uint32Array.of(MAX_DEVICES), new BigUint64Array(MAX_DEVICES)];
  const status = vulkan.func('int vkEnumeratePhysicalDevices(uint64_t, void *, void *)')(instance[0], count, handles);
  const describe = vulkan.func('void vkGetPhysicalDeviceProperties(uint64_t, void *)');
  const devices = [...handles.subarray(0, status < 0 ? 0 : count[0])].map((handle) => {
    const properties = Buffer.alloc(PROPERTIES_SIZE);
    describe(handle, properties);
    return {
      kind: properties.readUInt32LE(KIND_AT),
      name: properties.toString('utf8', NAME_AT, properties.indexOf(0, NAME_AT)),
    };
  });
  vulkan.func('void vkDestroyInstance(uint64_t, void *)')(instance[0], null);
  const [best] = KINDS.flatMap((kind) => devices.filter((device) => device.kind === kind));
  return best && { name: best.name, isSoftware: best.kind === SOFTWARE };
}
