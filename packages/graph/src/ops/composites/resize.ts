import type { Builder, Value } from '../../core/builder.ts';
import { range, type Shape } from '../../core/shapes.ts';
import type { Composite, One } from '../definition.ts';

/** The settings of the ops `resize` and `resizeGrad`. */
export interface Resize {
  method: 'bilinear' | 'nearest';
  /** The height and width of the result: of the new pictures, or for the gradient of the old ones. */
  size: Shape;
  alignCorners: boolean;
  halfPixelCenters: boolean;
}

/** For each new place, an old one, and how much of it is taken if not all. */
interface Tap {
  sources: Value;
  shares?: Value;
}

function tapsOf(b: Builder, from: number, to: number, { method, alignCorners, halfPixelCenters }: Resize): Tap[] {
  const scale = Math.fround(alignCorners && to > 1 ? (from - 1) / (to - 1) : from / to);
  const centres = range(to).map((place) => Math.fround((place + (halfPixelCenters ? 0.5 : 0)) * scale));
  const inside = (places: number[]): Value =>
    b.constant(
      places.map((place) => Math.min(Math.max(place, 0), from - 1)),
      [to],
      'int32',
    );
  if (method === 'nearest') return [{ sources: inside(centres.map(alignCorners ? Math.round : Math.floor)) }];
  const places = centres.map((centre) => centre - (halfPixelCenters ? 0.5 : 0));
  const fractions = places.map((place) => place - Math.floor(place));
  return [
    {
      sources: inside(places.map(Math.floor)),
      shares: b.constant(
        fractions.map((part) => 1 - part),
        [to, 1, 1, 1],
      ),
    },
    { sources: inside(places.map(Math.ceil)), shares: b.constant(fractions, [to, 1, 1, 1]) },
  ];
}

/** Applies `change` along the height and then the width, with that axis moved to the front. */
function alongSpace(b: Builder, x: Value, size: Shape, change: (x: Value, size: number) => Value[]): Value {
  return [
    [1, 0, 2, 3],
    [2, 1, 0, 3],
  ].reduce((y, swap, axis) => {
    const terms = change(b.transpose(y, swap), size[axis]!);
    return b.transpose(
      terms.reduce((sum, term) => b.add(sum, term)),
      swap,
    );
  }, x);
}

const weighted = (b: Builder, x: Value, { shares }: Tap): Value => (shares ? b.mul(x, shares) : x);

/** Pictures are `[batch, height, width, channels]`. */
export const resize = {
  resize: (b, [images]: One, attrs: Resize) =>
    alongSpace(b, images, attrs.size, (x, to) =>
      tapsOf(b, x.shape[0]!, to, attrs).map((tap) =>
        weighted(b, b.op('gather', [x, tap.sources], { axis: 0, batchDims: 0 }), tap),
      ),
    ),
  resizeGrad: (b, [dImages]: One, attrs: Resize) =>
    alongSpace(b, dImages, attrs.size, (dy, size) =>
      tapsOf(b, size, dy.shape[0]!, attrs).map((tap) =>
        b.op('scatterAdd', [weighted(b, dy, tap), tap.sources], { size }),
      ),
    ),
} satisfies Record<string, Composite>;
