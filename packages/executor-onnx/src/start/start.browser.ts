import { openWebGpu } from '../browser/webgpu.ts';
import { OnnxExecutor } from '../running/executor.ts';
import { ONNX_VERSION, type Gpu, type OnnxOptions } from '../running/options.ts';

interface Adapter {
  info: { vendor: string; architecture: string; isFallbackAdapter?: boolean };
}

const host = globalThis as {
  navigator?: { gpu?: { requestAdapter(options: object): Promise<Adapter | null> } };
};

export async function findGpu(): Promise<Gpu | undefined> {
  const info = (await host.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  const name = `${info?.vendor} ${info?.architecture}`.trim();
  return info && { name, isSoftware: Boolean(info.isFallbackAdapter) || /swiftshader|llvmpipe|warp/i.test(name) };
}

/** Vite's development server takes a name in an installed package for a path there. ONNX Runtime is beside that package. */
const located = (url: URL): URL =>
  new URL(url.href.replace('/@x/executor-onnx/dist/browser/onnxruntime-web/', '/onnxruntime-web/dist/'));

/** Vite copies the files that `new URL` names. With a bundler that does not, they are looked for beside the bundle. */
async function fetchAsset(named: URL): Promise<ArrayBuffer> {
  const url = located(named);
  const response = await fetch(url);
  if (response.ok && !response.headers.get('content-type')?.includes('html')) return response.arrayBuffer();
  throw new Error(
    `ONNX Runtime is not at ${url.href}. Copy node_modules/onnxruntime-web/dist beside the bundle, as onnxruntime-web.`,
  );
}

/** The executor is asynchronous, since a page cannot wait for its GPU. */
export async function startOnnx({ provider, staysOnGpu }: OnnxOptions): Promise<OnnxExecutor<boolean>> {
  if (provider === 'cpu')
    throw new Error('In a page ONNX Runtime serves only for WebGPU. For the CPU, leave executor out.');
  // The catch lets a bundler build a page that lacks the package.
  const runtime = await import('onnxruntime-web/webgpu').catch((cause: unknown) => {
    throw new Error(`WebGPU needs another package: npm install onnxruntime-web@${ONNX_VERSION}`, { cause });
  });
  const file = new URL('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm', import.meta.url);
  return new OnnxExecutor(await openWebGpu(runtime, await fetchAsset(file), !staysOnGpu));
}
