import * as tf from '@tensorflow/tfjs';
import { AttributeType } from '@x/executor-onnx/internal';
import { checkedShape } from '../core/limits.ts';
import { allNodes, type Network } from '../core/network.ts';
import { range, reshape, Value } from '../core/value.ts';
import { integers, need, oneOf, operator, type Operator } from './operator.ts';

/** One axis, `from` places long, that becomes `to` places long. `scale` is not always their ratio. */
interface Stretch {
  from: number;
  to: number;
  scale: number;
  region: [number, number];
}

const { fround } = Math;

/** A file holds a scale in 32 bits. This gives the fraction that it was, such as 1 / 3, so that whole places stay whole. */
function unrounded(scale: number): number {
  for (let divisor = 1; divisor <= 1000; divisor++) {
    const fraction = Math.round(scale * divisor) / divisor;
    if (fround(fraction) === scale) return fraction;
  }
  return scale;
}

/** Where a new place lies among the old ones. Those that PyTorch rounds to a neighbour are worked out in 32 bits, as there. */
const SOURCES = {
  half_pixel: (at, { scale }) => fround((at + 0.5) * fround(1 / scale)) - 0.5,
  half_pixel_symmetric: (at, { from, to, scale }) => (from / 2) * (1 - to / (scale * from)) + (at + 0.5) / scale - 0.5,
  pytorch_half_pixel: (at, { to, scale }) => (to > 1 ? (at + 0.5) / scale - 0.5 : 0),
  align_corners: (at, { from, to, scale }) => (to > 1 ? (at * (from - 1)) / (scale * from - 1) : 0),
  asymmetric: (at, { scale }) => fround(at * fround(1 / scale)),
  tf_crop_and_resize: (at, { from, to, scale, region: [start, end] }) =>
    (from - 1) * (to > 1 ? start + (at * (end - start)) / (scale * from - 1) : (start + end) / 2),
} satisfies Record<string, (at: number, stretch: Stretch) => number>;

const ROUNDINGS = {
  round_prefer_floor: (place: number) => Math.ceil(place - 0.5),
  round_prefer_ceil: Math.round,
  floor: Math.floor,
  ceil: Math.ceil,
};

interface Settings {
  mode: 'nearest' | 'linear' | 'cubic';
  coordinate_transformation_mode: keyof typeof SOURCES;
  nearest_mode: keyof typeof ROUNDINGS;
  antialias: number;
  cubic_coeff_a: number;
  exclude_outside: number;
  extrapolation_value: number;
}

function shareAt(distance: number, { mode, cubic_coeff_a: a }: Settings): number {
  if (mode === 'linear') return Math.max(1 - distance, 0);
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance ** 2 + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

function resizeAxis(x: tf.Tensor, axis: number, stretch: Stretch, settings: Settings): tf.Tensor {
  const { from, to, scale } = stretch;
  const places = range(to).map((at) => SOURCES[settings.coordinate_transformation_mode](at, stretch));
  const pick = (sources: number[]): tf.Tensor =>
    tf.gather(
      x,
      tf.tensor1d(
        sources.map((at) => Math.min(Math.max(at, 0), from - 1)),
        'int32',
      ),
      axis,
    );
  const along = (values: number[], dtype?: 'bool'): tf.Tensor =>
    tf.tensor(values, [to, ...x.shape.slice(axis + 1).fill(1)], dtype);
  let y: tf.Tensor;
  if (settings.mode === 'nearest') y = pick(places.map(ROUNDINGS[settings.nearest_mode]));
  else {
    const squeeze = settings.antialias ? Math.min(scale, 1) : 1;
    const reach = Math.ceil((settings.mode === 'cubic' ? 2 : 1) / squeeze);
    const taps = range(2 * reach).map((tap) => places.map((place) => Math.floor(place) - reach + 1 + tap));
    const shares = taps.map((sources) =>
      sources.map((source, at) =>
        settings.exclude_outside && (source < 0 || source >= from)
          ? 0
          : shareAt(Math.abs(source - places[at]!) * squeeze, settings),
      ),
    );
    const totals = places.map((_, at) => shares.reduce((sum, each) => sum + each[at]!, 0));
    y = tf.cast(
      tf.addN(
        taps.map((sources, tap) => tf.mul(pick(sources), along(shares[tap]!.map((share, at) => share / totals[at]!)))),
      ),
      x.dtype,
    );
  }
  if (settings.coordinate_transformation_mode !== 'tf_crop_and_resize') return y;
  return tf.where(
    along(
      places.map((place) => Number(place >= 0 && place <= from - 1)),
      'bool',
    ),
    y,
    tf.scalar(settings.extrapolation_value, y.dtype),
  );
}

/** The usual ways to resize pictures, as one op. */
function resizePictures(x: Value, stretches: Stretch[], settings: Settings): Value | undefined {
  const { mode, coordinate_transformation_mode: source, nearest_mode, antialias, exclude_outside } = settings;
  const isPlain = ({ from, to, scale }: Stretch, axis: number): boolean =>
    axis < 2 ? scale === 1 : to > 1 && scale === to / from;
  if (x.rank !== 4 || x.stored.dtype !== 'float32' || antialias || exclude_outside || !stretches.every(isPlain))
    return undefined;
  const [pictures, size] = [
    x.laidOut([0, 2, 3, 1]) as tf.Tensor4D,
    stretches.slice(2).map(({ to }) => to) as [number, number],
  ];
  const [rows, columns] = stretches.slice(2).map(({ scale }) => scale) as [number, number];
  if (
    mode === 'nearest' &&
    source === 'asymmetric' &&
    nearest_mode === 'floor' &&
    [rows, columns].every(Number.isInteger)
  ) {
    const [batch, height, width, channels] = pictures.shape;
    const copies = tf.tile(reshape(pictures, [batch * height, 1, width, 1, channels]), [1, rows, 1, columns, 1]);
    return new Value(reshape(copies, [batch, ...size, channels]), [0, 2, 3, 1]);
  }
  if (mode !== 'linear' || !['half_pixel', 'pytorch_half_pixel', 'align_corners'].includes(source)) return undefined;
  return new Value(
    tf.image.resizeBilinear(pictures, size, source === 'align_corners', source !== 'align_corners'),
    [0, 2, 3, 1],
  );
}

/** Where PyTorch goes by the rounded size, and not by the scale that gave it. */
const ignoresScale = (from: number, to: number, { mode, coordinate_transformation_mode: source }: Settings): boolean =>
  source === 'align_corners' || (to === from && mode !== 'cubic') || (to === 2 * from && mode === 'nearest');

const attributes = {
  mode: oneOf('nearest', 'linear', 'cubic'),
  coordinate_transformation_mode: oneOf(...(Object.keys(SOURCES) as (keyof typeof SOURCES)[])),
  nearest_mode: oneOf(...(Object.keys(ROUNDINGS) as (keyof typeof ROUNDINGS)[])),
  keep_aspect_ratio_policy: oneOf('stretch', 'not_larger', 'not_smaller'),
  axes: integers,
  antialias: 0,
  cubic_coeff_a: -0.75,
  exclude_outside: 0,
  extrapolation_value: 0,
};

const Resize = operator(
  [1, 4],
  attributes,
  ([x, ...optional]: [Value, Value?, Value?, Value?], attrs) => {
    const axes = attrs.axes?.map((axis) => x.axis(axis)) ?? range(x.rank);
    const [region = [], given = [], sizes = []] = optional.map((value) => value?.numbers);
    need(
      (sizes.length || given.length) === axes.length && x.stored.size > 0,
      'it needs elements, and a scale or a size for each axis',
    );
    const ratios = sizes.length > 0 ? sizes.map((size, i) => size / x.shape[axes[i]!]!) : given.map(unrounded);
    const policy = sizes.length > 0 ? attrs.keep_aspect_ratio_policy : 'stretch';
    const stretches = x.shape.map((from, axis): Stretch => {
      const i = axes.indexOf(axis);
      if (i < 0) return { from, to: from, scale: 1, region: [0, 1] };
      const scale = policy === 'stretch' ? ratios[i]! : Math[policy === 'not_larger' ? 'min' : 'max'](...ratios);
      const to = Math[sizes.length > 0 ? 'round' : 'floor'](from * scale);
      return {
        from,
        to,
        scale: 'isFromPyTorch' in attrs && ignoresScale(from, to, attrs) ? to / from : scale,
        region: [region[i] ?? 0, region[i + axes.length] ?? 1],
      };
    });
    need(
      checkedShape(stretches.map(({ to }) => to)).every((to) => to > 0 && to <= 2 ** 20),
      `a new size must be from 1 to ${2 ** 20}`,
    );
    const changes = ({ scale, region }: Stretch): boolean => scale !== 1 || region.join() !== '0,1';
    return (
      resizePictures(x, stretches, attrs) ??
      x.like(
        x
          .asStored(stretches)
          .reduce((y, stretch, axis) => (changes(stretch) ? resizeAxis(y, axis, stretch, attrs) : y), x.stored),
      )
    );
  },
  { since: 11 },
);

/** PyTorch's exporters write nodes that the specification reads otherwise than PyTorch computed them. */
export function followPyTorch({ producer, body }: Network): void {
  for (const node of producer === 'pytorch' ? allNodes(body) : []) {
    if (node.op !== 'Resize') continue;
    node.attrs.isFromPyTorch = true;
    if (!node.attrs.antialias) continue;
    // It smooths as Pillow does.
    const pillow = [
      { name: 'exclude_outside', type: AttributeType.int, i: 1 },
      { name: 'cubic_coeff_a', type: AttributeType.float, f: -0.5 },
    ];
    for (const { name, i, f } of pillow) node.attrs[name] = i ?? f;
    node.written = [...node.written!.filter(({ name }) => !pillow.some((each) => each.name === name)), ...pillow];
  }
}

export const resize: Record<string, Operator> = { Resize };
