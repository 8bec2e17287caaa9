// Matrix products and convolutions, which XLA gives to cuBLAS and cuDNN.
import type { Convolution, Shape, Type, Value } from '@x/graph';
import { paddingOf } from './reductions.ts';
import { enumText, i64, i64s, pairs, range, record, type Lowering, type Two, type Writer } from './writer.ts';

/** By default XLA would round float32 factors to TF32, which keeps 10 of their 23 bits. */
function precisionOf({ dtype }: Value): { precision_config: string } {
  const precision = enumText('precision', dtype === 'float32' ? 'HIGHEST' : 'DEFAULT');
  return { precision_config: `[${precision}, ${precision}]` };
}

/** Which of the batch (b), features (f), inputs (i) and outputs (o) stand around the spatial axes (_) of each value. */
type Axes = [input: string, filter: string, output: string];

interface Settings {
  strides?: Shape;
  padding: Shape[];
  inputDilation?: Shape;
  filterDilation?: Shape;
  featureGroups?: number;
  batchGroups?: number;
}

/** cuDNN sums in float32, but gives its result in the type of the factors. */
function convolve(w: Writer, inputs: Two, axes: Axes, settings: Settings, shape: Shape): Value {
  const ones = settings.padding.map(() => 1);
  const {
    strides = ones,
    padding,
    inputDilation = ones,
    filterDilation = ones,
    featureGroups = 1,
    batchGroups = 1,
  } = settings;
  const [input, filter, output] = axes.map((order) => `[${[...order].join().replace('_', [...ones.keys()].join())}]`);
  const factors = inputs.map((factor) => w.convert(factor, w.precision));
  const result = w.write(
    'convolution',
    factors,
    { dtype: w.precision, shape },
    {
      dimension_numbers: `#stablehlo.conv<${input}x${filter}->${output}>`,
      ...{ window_strides: i64s(strides), padding: pairs(padding) },
      ...{ lhs_dilation: i64s(inputDilation), rhs_dilation: i64s(filterDilation) },
      ...{ feature_group_count: i64(featureGroups), batch_group_count: i64(batchGroups) },
      ...precisionOf(factors[0]!),
    },
  );
  return w.convert(result, 'float32');
}

/** A depthwise filter, `[...window, in, out]`, is one of `[...window, 1, in · out]` with a group for each channel. */
function geometry(x: Type, filter: Type, attrs: Convolution): { padding: Shape[]; groups: number; grouped: Shape } {
  const [window, [inputs, outputs]] = [filter.shape.slice(0, -2), filter.shape.slice(-2) as [number, number]];
  return {
    padding: paddingOf(x.shape.slice(1, -1), window, attrs),
    groups: attrs.depthwise ? inputs : 1,
    grouped: attrs.depthwise ? [...window, 1, inputs * outputs] : filter.shape,
  };
}

export const products = {
  matMul(w, [a, b]: Two, { transposeA, transposeB }: Record<'transposeA' | 'transposeB', boolean>, type: Type) {
    // One matrix on the right serves all those on the left, with no copies.
    const batch = b.shape.length === 2 ? [] : type.shape.slice(0, -2);
    const spread = batch.length > 0 ? [a, b].map((x) => w.broadcast(x, [...batch, ...x.shape.slice(-2)])) : [a, b];
    const [left, right] = [spread[0]!.shape.length - (transposeA ? 2 : 1), batch.length + (transposeB ? 1 : 0)];
    // An outer product, as of positions and frequencies, gains nothing from fewer bits.
    const isRounded = type.dtype === 'float32' && spread[0]!.shape[left]! > 1;
    const factors = isRounded ? spread.map((x) => w.convert(x, w.precision)) : spread;
    return w.write('dot_general', factors, type, {
      dot_dimension_numbers: record('dot', {
        ...{ lhs_batching_dimensions: range(0, batch.length), rhs_batching_dimensions: range(0, batch.length) },
        ...{ lhs_contracting_dimensions: [left], rhs_contracting_dimensions: [right] },
      }),
      ...precisionOf(factors[0]!),
    });
  },
  conv(w, [x, filter]: Two, attrs: Convolution, y: Type) {
    const { padding, groups, grouped } = geometry(x, filter, attrs);
    const settings = {
      strides: attrs.strides,
      padding: padding.map(([low, high]) => [low!, Math.max(0, high!)]),
      featureGroups: groups,
    };
    return convolve(w, [x, w.reshape(filter, grouped)], ['b_f', '_io', 'b_f'], settings, y.shape);
  },
  // The two gradients are in the forms that XLA recognises as cuDNN's backward convolutions.
  convInputGrad(w, [dy, filter]: Two, attrs: Convolution, x: Type) {
    const { padding, groups } = geometry(x, filter, attrs);
    const mirrored = w.op('reverse', [filter], { axes: [...padding.keys()] });
    const full = padding.map((edges, i) => edges.map((cells) => filter.shape[i]! - 1 - cells));
    const settings = { padding: full, inputDilation: attrs.strides, featureGroups: groups };
    return convolve(w, [dy, mirrored], ['b_f', '_oi', 'b_f'], settings, x.shape);
  },
  convFilterGrad(w, [x, dy]: Two, attrs: Convolution, filter: Type) {
    const { padding, groups, grouped } = geometry(x, filter, attrs);
    const settings = { padding, filterDilation: attrs.strides, batchGroups: groups };
    return w.reshape(convolve(w, [x, dy], ['f_b', 'i_o', '_bf'], settings, grouped), filter.shape);
  },
} satisfies Record<string, Lowering>;
