import { DEVICES, type Device, type Intent, type News, type Request } from '../messages.ts';
import { attachPad } from './pad.ts';
import { byId, showChances, showRun, type RunView } from './show.ts';

const device = byId<HTMLSelectElement>('device');
const asked = new URLSearchParams(location.search).get('device')?.toLowerCase();
device.value = DEVICES.find((name) => name === asked) ?? 'auto';

let worker: Worker | undefined;
let view: RunView = {};
let drawing: Float32Array | undefined;

const ask = (request: Request): void => worker?.postMessage(request);

function update(changes: RunView): void {
  view = { ...view, ...changes };
  showRun(view);
}

/** The entry in this tab's history outlives a reload, and needs no storage. */
function rememberPause(isPaused: boolean): void {
  history.replaceState({ isPaused }, '', `?device=${device.value}`);
}

function hear(news: News): void {
  if (news.type === 'chances') return showChances(drawing && news.chances);
  if (news.type !== 'progress') return update({ [news.type]: news.message });
  // A better model reads the drawing again.
  const isNewModel = view.awaiting === 'worker' || news.accuracy.length !== view.progress?.accuracy.length;
  if (drawing && isNewModel) ask({ type: 'read', pixels: drawing });
  const isStillPausing = view.awaiting === 'pause' && (news.phase === 'training' || news.phase === 'waiting');
  update({ progress: news, awaiting: isStillPausing ? 'pause' : undefined });
}

/** Each device has a run of its own, and a new worker takes it up from its newest checkpoint. */
function start(intent: Intent): void {
  rememberPause(intent === 'show');
  update({ awaiting: 'worker', error: undefined, notice: undefined });
  if (worker) Object.assign(worker, { onmessage: null, onerror: null }).terminate();
  worker = new Worker(new URL('../worker/worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<News>) => hear(data);
  worker.onerror = () => update({ error: 'The page could not be loaded fully. Check your connection, and try again.' });
  ask({ type: 'start', device: device.value as Device, dir: `playground/${device.value}`, intent });
}

function startAnotherModel(intent: Intent): void {
  view = {};
  showChances();
  start(intent);
}

const wipe = attachPad(byId('pad'), (pixels) => ask({ type: 'read', pixels: (drawing = pixels) }));
function clear(): void {
  wipe();
  showChances((drawing = undefined));
}

byId('clear').onclick = clear;
byId('toggle').onclick = () => {
  if (view.error || view.progress?.phase === 'paused') return start('train');
  rememberPause(true);
  update({ awaiting: 'pause' });
  ask({ type: 'pause' });
};
byId('restart').onclick = () => byId<HTMLDialogElement>('confirm').showModal();
byId('delete').onclick = () => (clear(), startAnotherModel('restart'));
device.onchange = () => startAnotherModel('train');
addEventListener('resize', () => showRun(view));
startAnotherModel(history.state?.isPaused ? 'show' : 'train');
