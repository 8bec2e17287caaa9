/** Such as "0.4s", "12s", "3m05s" or "2h07m". */
export function formatDuration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  const twoDigits = (value: number): string => String(Math.floor(value) % 60).padStart(2, '0');
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m${twoDigits(whole)}s`;
  return `${Math.floor(whole / 3600)}h${twoDigits(whole / 60)}m`;
}

export const formatRate = (perSecond: number): string =>
  perSecond >= 1 ? `${perSecond.toFixed(perSecond < 100 ? 1 : 0)} it/s` : `${(1 / perSecond).toFixed(1)} s/it`;

/** The numbers among `metrics`, to four digits. */
export function formatMetrics(metrics: Readonly<Record<string, unknown>>): string {
  return Object.entries(metrics)
    .filter((entry): entry is [string, number] => typeof entry[1] === 'number')
    .map(([name, value]) => `${name}=${Number.isInteger(value) ? value : value.toPrecision(4)}`)
    .join(' ');
}
