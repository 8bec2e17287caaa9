import { OnnxExecutor } from '../running/executor.ts';
import { loadWasm } from '../running/wasm.ts';
import type { Gpu, OnnxOptions, StartedOnnx } from '../running/options.ts';

interface Adapter {
  info: { vendor: string; architecture: string; isFallbackAdapter?: boolean };
}

const host = globalThis as {
  crossOriginIsolated?: boolean;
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

export async function startOnnx({ provider, threads: asked, staysOnGpu }: OnnxOptions): Promise<StartedOnnx> {
  if (provider === 'cpu') throw new Error("ONNX Runtime's CPU provider needs Node.");
  if (provider === 'webgpu') {
    const binary = await fetchAsset(new URL('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm', import.meta.url));
    const { openWebGpu } = await import('../browser/webgpu.ts');
    return { executor: new OnnxExecutor(await openWebGpu(binary, !staysOnGpu)), threads: 1 };
  }
  // Threads share memory, which only an isolated page may do.
  const threads = host.crossOriginIsolated ? asked : 1;
  const binary = await fetchAsset(new URL('onnxruntime-web/ort-wasm-simd-threaded.wasm', import.meta.url));
  const script = new URL('onnxruntime-web/ort-wasm-simd-threaded.mjs', import.meta.url);
  return { executor: new OnnxExecutor(await loadWasm(located(script).href, threads, binary)), threads };
}
