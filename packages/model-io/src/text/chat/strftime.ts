const twoDigits = (number: number): string => String(number).padStart(2, '0');

const FIELDS: Record<string, (date: Date) => string> = {
  Y: (date) => String(date.getFullYear()),
  m: (date) => twoDigits(date.getMonth() + 1),
  d: (date) => twoDigits(date.getDate()),
  H: (date) => twoDigits(date.getHours()),
  M: (date) => twoDigits(date.getMinutes()),
  S: (date) => twoDigits(date.getSeconds()),
  b: (date) => date.toLocaleString('en', { month: 'short' }),
  B: (date) => date.toLocaleString('en', { month: 'long' }),
  a: (date) => date.toLocaleString('en', { weekday: 'short' }),
  A: (date) => date.toLocaleString('en', { weekday: 'long' }),
  '%': () => '%',
};

/** Writes a date as Python does, which is in English whatever the user's language. */
export const strftime = (format: string, date: Date): string =>
  format.replace(/%(.)/g, (code, letter: string) => FIELDS[letter]?.(date) ?? code);
