import { encode as encodePng } from 'fast-png';
import type { PbfWriter } from 'pbf';
import { mostConfused, rowShares, type ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import type { LoggedImage } from '../core/logger.ts';
import { warn } from '../core/warn.ts';
import { message, type Fields } from './event-encoder.ts';

const HISTOGRAM_BUCKETS = 30;
const MAX_IMAGE_PIXELS = 2 ** 26;
const MAX_TABLE_CLASSES = 50;
const DT_STRING = 7;

/** Writes the `SummaryMetadata` that hands a value to one of TensorBoard's plugins. */
export function writePlugin(out: PbfWriter, plugin: string, content: Fields = () => {}): void {
  message(out, 9, () =>
    message(out, 1, () => {
      out.writeStringField(1, plugin);
      message(out, 2, content);
    }),
  );
}

export function histogramSummary(name: string, values: ArrayLike<number>): Fields | undefined {
  if (typeof values?.length !== 'number' || (values.length > 0 && typeof values[0] !== 'number')) {
    throw new TypeError(`Histogram "${name}" takes a flat array of numbers. For a tensor, pass tensor.dataSync().`);
  }
  const finite = Float64Array.from(values).filter(Number.isFinite);
  if (finite.length < values.length) {
    warn(`Histogram "${name}" leaves out ${values.length - finite.length} values that are NaN or infinite.`);
  }
  if (finite.length === 0) return undefined;

  let [min, max, sum, sumSquares] = [Infinity, -Infinity, 0, 0];
  for (const value of finite) {
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    sumSquares += value * value;
  }
  const width = max / HISTOGRAM_BUCKETS - min / HISTOGRAM_BUCKETS;
  const counts = new Array<number>(width > 0 ? HISTOGRAM_BUCKETS : 1).fill(0);
  for (const value of finite) counts[width > 0 ? Math.min(Math.floor((value - min) / width), counts.length - 1) : 0]!++;
  const limits = counts.map((_, i) => (i === counts.length - 1 ? max : min + width * (i + 1)));

  return (out) =>
    message(out, 5, () => {
      [min, max, finite.length, sum, sumSquares].forEach((figure, i) => out.writeDoubleField(i + 1, figure));
      out.writePackedDouble(6, limits);
      out.writePackedDouble(7, counts);
    });
}

export function imageSummary(name: string, { data, shape }: LoggedImage): Fields {
  const [height = 0, width = 0, channels = 1] = shape ?? [];
  const pixels = height * width;
  if (!(pixels > 0) || shape.length > 3 || ![1, 3, 4].includes(channels) || data?.length !== pixels * channels) {
    throw new TypeError(
      `Image "${name}" must be { data, shape } with shape [height, width] or [height, width, 1, 3 or 4 channels]; ` +
        `it has shape [${shape}] and ${data?.length} values.`,
    );
  }
  if (pixels > MAX_IMAGE_PIXELS) throw new RangeError(`Image "${name}" is over ${MAX_IMAGE_PIXELS} pixels. Shrink it.`);

  const isFloat = !ArrayBuffer.isView(data) || data instanceof Float32Array || data instanceof Float64Array;
  const scale = isFloat ? 255 : 1;
  const bytes = new Uint8ClampedArray(data.length);
  let outside = 0;
  for (let i = 0; i < bytes.length; i++) {
    const level = data[i]! * scale;
    if (!(level > -1 && level < 256)) outside++;
    bytes[i] = level;
  }
  if (outside > 0) warn(`Image "${name}" has ${outside} values outside 0 to ${255 / scale}, which are clipped.`);
  const png = encodePng({ width, height, channels, data: bytes });

  return (out) =>
    message(out, 4, () => {
      [height, width, channels].forEach((size, i) => out.writeVarintField(i + 1, size));
      out.writeBytesField(4, png);
    });
}

export function textSummary(text: string): Fields {
  return (out) => {
    writePlugin(out, 'text');
    message(out, 8, () => {
      out.writeVarintField(1, DT_STRING);
      out.writeStringField(8, text);
    });
  };
}

/** A table that shows its cells as they are. TensorBoard reads all text as Markdown, so what could be markup is escaped. */
export function tableSummary(columns: readonly string[], rows: readonly (readonly (string | number)[])[]): Fields {
  const escape = (cell: string | number): string =>
    String(cell).replace(/\r?\n|[^\p{L}\p{N} ]/gu, (char) =>
      char.endsWith('\n') ? '<br>' : `&#${char.codePointAt(0)};`,
    );
  const lines = [columns.map(escape), columns.map(() => '---'), ...rows.map((cells) => cells.map(escape))];
  return textSummary(lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
}

/** By tag: a table, or once that would be too wide to read, a picture and a list of the most confused pairs. */
export function confusionMatrixSummaries(matrix: ConfusionMatrixRecord): [string, Fields][] {
  const { name, labels, counts } = matrix;
  if (labels.length <= MAX_TABLE_CLASSES) {
    return [
      [
        name,
        tableSummary(
          ['true / predicted', ...labels],
          counts.map((row, i) => [labels[i]!, ...row]),
        ),
      ],
    ];
  }
  const pairs = mostConfused(matrix).map(({ truth, predicted, count }) => [truth, predicted, count]);
  return [
    [name, imageSummary(name, { data: rowShares(counts).flat(), shape: [labels.length, labels.length] })],
    [`${name}/pairs`, tableSummary(['true', 'predicted', 'count'], pairs)],
  ];
}
