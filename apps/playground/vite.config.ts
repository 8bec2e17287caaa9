import { defineConfig, type Plugin, type PreviewServer, type ViteDevServer } from 'vite';

function isolate({ middlewares }: PreviewServer | ViteDevServer): void {
  middlewares.use((_request, response, next) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    next();
  });
}

/**
 * Isolates the page from other origins, which lets it train on several threads. Vite's own `headers` option leaves
 * them off a "304 Not Modified", and WebKit then refuses the worker after a reload.
 */
export const isolation: Plugin = { name: 'isolation', configureServer: isolate, configurePreviewServer: isolate };

export default defineConfig({
  plugins: [isolation],
  worker: { format: 'es' },
  // Found before the first request, TensorFlow.js is prepared once, with no reload of the page.
  optimizeDeps: { entries: ['src/worker/worker.ts'] },
});
