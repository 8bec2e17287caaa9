import type { Device, News, Progress, Request } from '../messages.ts';
import { attachPad } from './pad.ts';
import { byId, showChances, showProgress, showStatus } from './show.ts';

const device = byId<HTMLSelectElement>('device');
device.value = new URLSearchParams(location.search).get('device') ?? 'auto';

let worker: Worker | undefined;
let progress: Progress | undefined;
let drawing: Float32Array | undefined;
let frame = 0;

const ask = (request: Request): void => worker?.postMessage(request);

function hear(news: News): void {
  if (news.type === 'chances') return showChances(drawing && news.chances);
  cancelAnimationFrame(frame);
  if (news.type === 'error') return showStatus(news.message, true);
  // A better model reads the drawing again.
  if (drawing && news.accuracy.length !== progress?.accuracy.length) ask({ type: 'read', pixels: drawing });
  progress = news;
  frame = requestAnimationFrame(() => showProgress(progress));
}

/** Each device has a run of its own, and a new worker takes it up where it was left. */
function start(): void {
  worker?.terminate();
  showProgress((progress = undefined));
  worker = new Worker(new URL('../worker/worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<News>) => hear(data);
  worker.onerror = ({ message = 'The worker could not be loaded.' }) => hear({ type: 'error', message });
  ask({ type: 'start', device: device.value as Device, dir: `playground/${device.value}` });
}

const wipe = attachPad(byId('pad'), (pixels) => ask({ type: 'read', pixels: (drawing = pixels) }));
byId('clear').onclick = () => (wipe(), showChances((drawing = undefined)));
byId('toggle').onclick = () => ask({ type: progress?.phase === 'training' ? 'pause' : 'train' });
byId('restart').onclick = () => {
  worker?.terminate();
  indexedDB.deleteDatabase('x-train').onsuccess = start;
};
device.onchange = () => (history.replaceState(null, '', `?device=${device.value}`), start());
addEventListener('resize', () => progress && showProgress(progress));
showChances();
start();
