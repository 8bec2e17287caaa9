import { EPOCHS, type Progress } from '../messages.ts';
import { drawChart } from './chart.ts';

export const byId = <Kind = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

/** All that the page knows of its run. It is drawn whole each time, so no part can go stale. */
export interface RunView {
  progress?: Progress;
  /** What the page has asked for, and not yet heard of. */
  awaiting?: 'worker' | 'pause';
  error?: string;
  notice?: string;
}

let frame = 0;

export function showRun(view: RunView): void {
  const { progress, awaiting, error, notice } = view;
  const phase = progress?.phase ?? 'training';
  const label = error ? 'Try again' : { training: 'Pause', waiting: 'Pause', paused: 'Go on', done: 'Trained' }[phase];
  // At once, so that a second click finds the button as the first has left it.
  Object.assign(byId('toggle'), {
    textContent: label,
    disabled: !error && (awaiting !== undefined || phase === 'done'),
  });
  Object.assign(byId('status'), { textContent: error ?? describe(view), className: error ? 'error' : '' });
  Object.assign(byId('notice'), { textContent: notice ?? '', hidden: !notice });
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => showCurves(progress));
}

function describe({ progress, awaiting }: RunView): string {
  if (!progress || awaiting === 'worker') return 'Loading…';
  const { phase, loss, step, resumedAt } = progress;
  const place = `epoch ${Math.max(1, Math.ceil(loss.at(-1)?.[0] ?? 0))} of ${EPOCHS}, step ${step}`;
  const text = {
    training: `Training: ${place}.`,
    waiting: `Waiting: another tab is training this run, in ${place}. This one goes on when that one pauses or closes.`,
    paused: `Paused in ${place}.`,
    done: `Done after ${EPOCHS} epochs.`,
  };
  return text[phase] + (resumedAt > 0 ? ` Resumed from step ${resumedAt}.` : '');
}

function showCurves(progress: Progress | undefined): void {
  const { loss = [], accuracy = [], executor = '' } = progress ?? {};
  const epoch = loss.at(-1)?.[0] ?? 0;
  Object.assign(byId('executor'), { textContent: executor, hidden: !executor });
  byId<HTMLProgressElement>('progress').value = epoch / EPOCHS;
  byId('loss').textContent = loss.at(-1)?.[1].toFixed(3) ?? '';
  byId('accuracy').textContent = accuracy.length > 0 ? percent(accuracy.at(-1)![1], 1) : '';

  const highest = Math.ceil(Math.max(3, ...loss.map(([, value]) => value)) / 3);
  drawChart(byId('loss-chart'), loss, [0, highest, 2 * highest, 3 * highest], String);
  const gap = Math.ceil(10 * (1 - Math.min(0.9, ...accuracy.map(([, value]) => value))) - 1e-9) / 20;
  drawChart(byId('accuracy-chart'), accuracy, [1 - 2 * gap, 1 - gap, 1], percent);
}

export function showChances(chances: number[] = Array(10).fill(0)): void {
  const best = Math.max(...chances);
  byId('digit').textContent = best > 0 ? String(chances.indexOf(best)) : '?';
  byId('chances').innerHTML = chances
    .map((chance, digit) => `<li style="--chance: ${percent(chance, 1)}" title="${percent(chance, 1)}">${digit}</li>`)
    .join('');
}
