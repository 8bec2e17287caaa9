import { EPOCHS, type Progress } from '../messages.ts';
import { drawChart } from './chart.ts';

export const byId = <Kind = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

export function showStatus(text: string, isError = false): void {
  Object.assign(byId('status'), { textContent: text, className: isError ? 'error' : '' });
}

/** With no progress, shows a run that is about to start. */
export function showProgress(progress: Progress | undefined): void {
  const { phase = 'training', loss = [], accuracy = [], executor = '' } = progress ?? {};
  const epoch = loss.at(-1)?.[0] ?? 0;
  const label = { training: 'Pause', paused: 'Go on', done: 'Trained' }[phase];
  Object.assign(byId('toggle'), { textContent: label, disabled: !progress || phase === 'done' });
  Object.assign(byId('executor'), { textContent: executor, hidden: !executor });
  byId<HTMLProgressElement>('progress').value = epoch / EPOCHS;
  byId('loss').textContent = loss.at(-1)?.[1].toFixed(3) ?? '';
  byId('accuracy').textContent = accuracy.length > 0 ? percent(accuracy.at(-1)![1], 1) : '';

  const highest = Math.ceil(Math.max(3, ...loss.map(([, value]) => value)) / 3);
  drawChart(byId('loss-chart'), loss, [0, highest, 2 * highest, 3 * highest], String);
  const gap = Math.ceil(10 * (1 - Math.min(0.9, ...accuracy.map(([, value]) => value))) - 1e-9) / 20;
  drawChart(byId('accuracy-chart'), accuracy, [1 - 2 * gap, 1 - gap, 1], percent);

  if (!progress) return showStatus('Loading…');
  const place = `epoch ${Math.max(1, Math.ceil(epoch))} of ${EPOCHS}, step ${progress.step}`;
  const text = { training: `Training: ${place}.`, paused: `Paused in ${place}.`, done: `Done after ${EPOCHS} epochs.` };
  showStatus(text[phase] + (progress.resumedAt > 0 ? ` Resumed from step ${progress.resumedAt}.` : ''));
}

export function showChances(chances: number[] = Array(10).fill(0)): void {
  const best = Math.max(...chances);
  byId('digit').textContent = best > 0 ? String(chances.indexOf(best)) : '?';
  byId('chances').innerHTML = chances
    .map((chance, digit) => `<li style="--chance: ${percent(chance, 1)}" title="${percent(chance, 1)}">${digit}</li>`)
    .join('');
}
