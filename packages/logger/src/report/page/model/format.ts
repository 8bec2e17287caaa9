/** More would show the noise of binary fractions. */
const MOST_DIGITS = 13;

/** Rounds to some digits, or to more where those would turn 0.99995 into 1. Counts stay exact. */
export function formatValue(value: number, digits = 5): string {
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 1e12)) return String(value);
  const gap = Math.abs(value - Math.round(value));
  const needed = gap > 0 && Math.abs(value) < 1e4 ? powerOf(value) - powerOf(gap) + 2 : 0;
  return formatRounded(value, Math.min(Math.max(digits, needed), MOST_DIGITS));
}

/** A round number on an axis, with every digit that it has. */
export function formatTick(value: number): string {
  return formatRounded(value, 15);
}

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

export function formatRate(rate: number): string {
  return rate.toLocaleString('en', { maximumSignificantDigits: 3 });
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** In its two largest units. */
export function formatDuration(seconds: number): string {
  if (seconds < 59.5) return `${Number(seconds.toPrecision(2))} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  const minutes = Math.floor(whole / 60);
  if (whole < 86_400) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.floor(whole / 86_400)} d ${Math.floor(minutes / 60) % 24} h`;
}

/** In the reader's language and time zone. */
export function formatTime(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
}

function powerOf(value: number): number {
  return Math.floor(Math.log10(Math.abs(value)));
}

function formatRounded(value: number, digits: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e7)) return String(Number(value.toPrecision(digits)));
  const [rounded, shortest] = [value.toExponential(digits - 1).replace(/\.?0*e/, 'e'), value.toExponential()];
  return (shortest.length < rounded.length ? shortest : rounded).replace('e+', 'e');
}
