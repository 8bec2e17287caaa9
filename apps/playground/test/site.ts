// Bundles the built packages with Vite, as a user's project does, and serves the result.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build, createLogger, preview, type Plugin } from 'vite';
import { isolation } from '../vite.config.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
export const outDir = mkdtempSync(join(tmpdir(), 'x-train-playground-'));
export const buildWarnings: string[] = [];
const customLogger = { ...createLogger('error'), warn: (message: string) => void buildWarnings.push(message) };
await build({ root, customLogger, build: { outDir, emptyOutDir: true, reportCompressedSize: false } });
after(() => rmSync(outDir, { recursive: true }));

/** Each site has an origin, and so a storage, of its own. It refuses the paths that match `failing`. */
export async function serve({ isolated = false } = {}) {
  const site = { url: '', requests: [] as string[], failing: /$^/, close: () => server.close() };
  const watcher: Plugin = {
    name: 'watcher',
    configurePreviewServer({ middlewares }) {
      middlewares.use(({ url }, response, next) => {
        site.requests.push(url!);
        if (site.failing.test(url!)) response.writeHead(503).end();
        else next();
      });
    },
  };
  const server = await preview({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [watcher, isolated && isolation],
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  });
  site.url = server.resolvedUrls!.local[0]!;
  return site;
}
