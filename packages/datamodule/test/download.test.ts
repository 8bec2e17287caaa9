import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir, startProxy } from '../../../tooling/test-tools/src/index.ts';
import { download } from '../src/download/index.ts';

const body = Buffer.alloc(300_000, 'data');
const sum = (algorithm) => `${algorithm}:${createHash(algorithm).update(body).digest('hex')}`;
const quiet = { checksum: sum('sha256'), progress: false };

async function serve(answer = (response, _request) => response.end(body)) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const folder = scratchDir();
  return { url: `http://127.0.0.1:${server.address().port}/set`, requests, folder, file: join(folder, 'set.bin') };
}

const half = (response, then?) => response.writeHead(200, { 'content-length': body.length }).write('data', then);

test('follows a redirect, reports progress, and makes the file only when it is whole', async () => {
  const { url, folder } = await serve((response, request) =>
    request.url === '/set' ? response.writeHead(302, { location: '/moved' }).end() : response.end(body),
  );
  const file = join(folder, 'new', 'set.bin');
  const reports = [];
  const progress = (report) => reports.push({ ...report, exists: existsSync(file) });
  expect(await download(url, file, { ...quiet, progress })).toBe(true);
  expect(reports.at(0)).toEqual({ received: 0, total: body.length, exists: false });
  expect(reports.at(-1)).toEqual({ received: body.length, total: body.length, exists: false });
  expect(readFileSync(file).equals(body)).toBe(true);
  expect(readdirSync(join(folder, 'new'))).toEqual(['set.bin']);
});

test('shows a line on stderr by default', async () => {
  const { url, file } = await serve();
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await download(url, file, { checksum: sum('sha512') });
  expect(write.mock.calls.join('')).toContain('Downloading set.bin: 0.3 of 0.3 MB');
});

test('replaces a damaged file, and then leaves it alone', async () => {
  const { url, file, requests } = await serve();
  writeFileSync(file, 'damaged');
  expect(await download(url, file, quiet)).toBe(true);
  expect(await download(url, file, { checksum: sum('md5').toUpperCase() })).toBe(false);
  expect(requests).toHaveLength(1);
});

test('two downloads of one file at once both succeed', async () => {
  const { url, file, folder } = await serve();
  await Promise.all([download(url, file, quiet), download(url, file, quiet)]);
  expect([readdirSync(folder), readFileSync(file).equals(body)]).toEqual([['set.bin'], true]);
});

test.each([
  ['other content', (response) => response.end('<html>'), /its sha256 is \w{64}, not \w{64}/],
  ['an error status', (response) => response.writeHead(404).end(), /answered 404 Not Found/],
  ['a busy server', (response) => response.writeHead(503).end(), /answered 503/, { retries: 1 }],
  ['silence', () => {}, /sent nothing for 200 ms/, { timeout: 200, retries: 0 }],
])('after %s, the folder is as it was and the message keeps the query secret', async (_, answer, message, options?) => {
  const { url, file, folder } = await serve(answer);
  writeFileSync(file, 'earlier');
  const error = await download(`${url}?signature=secret`, file, { ...quiet, ...options }).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).toContain(`Cannot download ${url}: `);
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['set.bin'], 'earlier']);
});

test('a signal cancels it with its own reason', async () => {
  const { url, file, folder } = await serve((response) => half(response));
  const [controller, reason] = [new AbortController(), new Error('enough')];
  const progress = ({ received }) => received > 0 && controller.abort(reason);
  await expect(download(url, file, { ...quiet, progress, signal: controller.signal })).rejects.toBe(reason);
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/\.partial$/)]);
});

/** Honours a range, and breaks the connection after `most` bytes. */
const inPieces = (most, ranges) => (response, request) => {
  const start = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
  ranges.push(start);
  response.writeHead(start ? 206 : 200, { 'content-length': body.length - start });
  if (start + most >= body.length) response.end(body.subarray(start));
  else response.write(body.subarray(start, start + most), () => setTimeout(() => response.destroy(), 100));
};

test('goes on where the connection broke, as often as it gets further', async () => {
  const ranges = [];
  const { url, file, folder } = await serve(inPieces(80_000, ranges));
  await download(url, file, { ...quiet, retries: 1 });
  expect(ranges).toEqual([0, 80_000, 160_000, 240_000]);
  expect([readdirSync(folder), readFileSync(file).equals(body)]).toEqual([['set.bin'], true]);
});

test.each([
  ['goes on from what an earlier call left', false, [0, 200_000]],
  ['starts again if that is damaged', true, [0, 200_000, 0, 200_000]],
])('%s', async (_, isDamaged, expected) => {
  const ranges = [];
  const { url, file, folder } = await serve(inPieces(200_000, ranges));
  await expect(download(url, file, { ...quiet, retries: 0 })).rejects.toThrow(/other side closed/);
  if (isDamaged) writeFileSync(join(folder, readdirSync(folder)[0]), Buffer.alloc(200_000));
  await download(url, file, quiet);
  expect(ranges).toEqual(expected);
  expect([readdirSync(folder), readFileSync(file).equals(body)]).toEqual([['set.bin'], true]);
});

test('tries again after a busy server, and starts again if it ignores the range', async () => {
  const answers = [
    (response) => response.writeHead(429).end(),
    (response) => half(response, () => setTimeout(() => response.destroy(), 100)),
    (response) => response.end(body),
  ];
  const { url, file } = await serve((response) => answers.shift()(response));
  await download(url, file, quiet);
  expect([answers, readFileSync(file).equals(body)]).toEqual([[], true]);
});

test('bad arguments are refused before any request', async () => {
  const { url, file, requests } = await serve();
  await expect(download(url, file)).rejects.toThrow(/checksum must be one of md5/);
  await expect(download(url, file, { checksum: 'sha256:abc' })).rejects.toThrow(/checksum must be/);
  await expect(download('set.bin', file, quiet)).rejects.toThrow(/starts with http/);
  await expect(download(url.replace('//', '//me:word@'), file, quiet)).rejects.toThrow(/cannot send a user name/);
  writeFileSync(file, '');
  await expect(download(url, join(file, 'below'), quiet)).rejects.toThrow(/ENOTDIR.*can be written/);
  expect(requests).toEqual([]);
});

test('follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY', async () => {
  const [{ url, file }, proxy] = [await serve(), await startProxy()];
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, proxy.url);
  await download(url, file, quiet);
  await expect(download(url.replace('http', 'https'), `${file}2`, { ...quiet, retries: 0 })).rejects.toThrow(
    'Proxy response (403)',
  );
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await download(url, `${file}3`, quiet);
  expect(proxy.requests).toEqual([`GET ${url}`, `CONNECT ${new URL(url).host}`]);
  expect(readFileSync(file).equals(body)).toBe(true);
});
