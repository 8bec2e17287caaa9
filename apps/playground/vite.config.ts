import { defineConfig } from 'vite';

/** These isolate the page from other origins, which lets it train on several threads. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  server: { headers },
  worker: { format: 'es' },
  // Found before the first request, TensorFlow.js is prepared once, with no reload of the page.
  optimizeDeps: { entries: ['src/worker/worker.ts'] },
});
