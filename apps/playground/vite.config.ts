import { defineConfig } from 'vite';

export default defineConfig({
  worker: { format: 'es' },
  // Found before the first request, TensorFlow.js is prepared once, with no reload of the page.
  optimizeDeps: { entries: ['src/worker/worker.ts'] },
});
