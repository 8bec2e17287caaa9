import type { DateOrder } from '../options.ts';

/** A date's time in milliseconds since 1970, for each order that its numbers may have. NaN where there is no such day. */
export type Readings = Record<DateOrder, number>;

export const DAY_MILLISECONDS = 86_400_000;

const TIME =
  /(?:,?\s|T)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?\s?(?:z|utc|gmt)?\s?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];

let months: Map<string, number> | undefined;

function monthNamed(word: string): number | undefined {
  months ??= new Map(
    LOCALES.flatMap((locale) => [...Array(12).keys()].map((month) => ({ locale, month }))).flatMap(
      ({ locale, month }) =>
        (['long', 'short'] as const).map((style): [string, number] => {
          const name = new Date(Date.UTC(2000, month, 15)).toLocaleString(locale, { month: style, timeZone: 'UTC' });
          return [name.toLowerCase().replace('.', ''), month + 1];
        }),
    ),
  );
  return months.get(word.toLowerCase());
}

/** A year of two digits lies from 1969 to 2068, as in POSIX. */
function dayOf(year = '', month: string | number = '', day = '1'): number {
  const full = year.length === 4 ? Number(year) : year.length === 2 ? ((Number(year) + 31) % 100) + 1969 : NaN;
  const date = new Date(0);
  date.setUTCFullYear(full, Number(month) - 1, Number(day));
  return date.getUTCMonth() === Number(month) - 1 && day.length <= 2 ? date.getTime() : NaN;
}

function timeOfDay([, hours, minutes, seconds = '0', half, sign, zoneHours, zoneMinutes = '0']: string[]): number {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (hour > 24 || Number(minutes) > 59) return NaN;
  const zone = sign ? Number(`${sign}1`) * (60 * Number(zoneHours) + Number(zoneMinutes)) : 0;
  return (60 * hour + Number(minutes) - zone) * 60_000 + Math.floor(Number(seconds.replace(',', '.')) * 1000 + 1e-6);
}

/** The day, unless its numbers can be read in several orders. */
function plainDay(text: string, [first = '', second, third]: string[]): number | undefined {
  const month = text
    .match(/\p{L}{3,}/gu)
    ?.map(monthNamed)
    .findLast(Boolean);
  if (month && second !== undefined) return dayOf(second, month, first);
  // "Jan 05" may be a day or a year.
  if (month) return first.length === 4 ? dayOf(first, month) : NaN;
  if (/\p{L}{3}/u.test(text.replace(/^\p{L}+,/u, ''))) return NaN;
  if (first.length === 4) return dayOf(first, second, third);
  return third === undefined ? dayOf(second, first) : undefined;
}

/** Reads a cell that looks like a date. One without a zone is taken to be in UTC, so every machine reads it alike. */
export function readDate(cell: string): Readings {
  const time = TIME.exec(cell);
  const text = time ? cell.slice(0, time.index) : cell;
  const offset = text.includes(':') ? NaN : time ? timeOfDay(time) : 0;
  const numbers = text.match(/\d+/g) ?? [];
  const day = plainDay(text, numbers);
  const [a, b, c] = numbers;
  return {
    dmy: (day ?? dayOf(c, b, a)) + offset,
    mdy: (day ?? dayOf(c, a, b)) + offset,
    ymd: (day ?? dayOf(a, b, c)) + offset,
  };
}

/** The ways to write a date as a number, each with the range that it has in practice. */
const NUMBER_FORMS: { low: number; high: number; toTime(value: number): number }[] = [
  // A spreadsheet counts days from the end of 1899.
  { low: 10_000, high: 80_000, toTime: (days) => Math.round((days - 25_569) * DAY_MILLISECONDS) },
  {
    low: 19_000_101,
    high: 21_001_231,
    toTime: (digits) => dayOf(...(/^(.{4})(..)(..)$/.exec(`${digits}`)?.slice(1) ?? [])),
  },
  { low: 3e8, high: 4e9, toTime: (seconds) => seconds * 1000 },
  { low: 3e11, high: 4e12, toTime: (milliseconds) => milliseconds },
];

/** Whether these are midnights in milliseconds, as pandas writes dates to JSON. No other quantity looks like that. */
export const areMidnights = (values: Float64Array): boolean =>
  values.some((value) => Math.abs(value) > 1e11) &&
  !values.some((value) => value % DAY_MILLISECONDS || Math.abs(value) > 1e13);

/** What turns these numbers into times, if they are all dates of one form. NaN is a missing value. */
export function numberForm(values: Float64Array): ((value: number) => number) | undefined {
  if (areMidnights(values)) return (value) => value;
  const fits = ({ low, high, toTime }: (typeof NUMBER_FORMS)[number]): boolean =>
    values.every((value) => Number.isNaN(value) || (value >= low && value <= high && !Number.isNaN(toTime(value))));
  return NUMBER_FORMS.find(fits)?.toTime;
}
