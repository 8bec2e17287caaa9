/** A number, as it was in each of the recordings. */
export type Series = readonly number[];

/** A size that the file can look up while it runs: that of one axis of a value. */
export interface Size {
  value: string;
  axis: number;
  series: Series;
}

/** `(Σ factor · Π sizes + constant) / divisor`, in whole numbers. */
export interface Formula {
  terms: { factor: number; sizes: Size[] }[];
  constant: number;
  divisor: number;
}

interface Product {
  sizes: Size[];
  series: Series;
}

const MAX_SIZES = 24;
const MAX_FACTORS = 3;
const MAX_DIVISOR = 64;

export const isSteady = (series: readonly unknown[]): boolean => series.every((value) => Object.is(value, series[0]));

const gaps = (series: Series): number[] => series.map((value) => value - series[0]!);

/** Finds how a number follows from the sizes of the inputs. A formula counts only if more recordings fit than it needs. */
export class Formulas {
  readonly #products: Product[] = [];
  readonly #known = new Map<string, Formula>();
  #sizes = 0;

  /** Offers the size of an axis, which is taken if it does not follow from those so far. */
  offer(size: Size): void {
    if (isSteady(size.series) || this.#sizes === MAX_SIZES || this.#ofOneProduct(size.series)) return;
    this.#sizes++;
    // An array's iterator also visits what is added on the way.
    const bases = [{ sizes: [], series: size.series.map(() => 1) }, ...this.#products];
    for (const { sizes, series } of bases) {
      if (sizes.length === MAX_FACTORS) continue;
      const product = { sizes: [...sizes, size], series: series.map((value, at) => value * size.series[at]!) };
      for (const list of [this.#products, bases]) list.push(product);
    }
    this.#products.sort((a, b) => a.sizes.length - b.sizes.length);
  }

  find(series: Series): Formula | undefined {
    if (!series.every(Number.isSafeInteger)) return undefined;
    if (isSteady(series)) return { terms: [], constant: series[0]!, divisor: 1 };
    return this.#ofOneProduct(series) ?? this.#ofTwoProducts(series);
  }

  #ofOneProduct(series: Series): Formula | undefined {
    const key = series.join();
    const rises = gaps(series);
    const at = rises.findIndex(Boolean);
    for (const product of this.#known.has(key) ? [] : this.#products) {
      const formula = checked(series, [product], [rises[at]! / gaps(product.series)[at]!]);
      if (formula) return this.#known.set(key, formula).get(key);
    }
    return this.#known.get(key);
  }

  #ofTwoProducts(series: Series): Formula | undefined {
    const [rises, simple] = [gaps(series), this.#products.filter(({ sizes }) => sizes.length <= 2)];
    for (const [place, first] of simple.entries()) {
      for (const second of simple.slice(0, place)) {
        const [a, b] = [gaps(first.series), gaps(second.series)];
        const cross = (u: Series, v: Series): number => u[1]! * v[2]! - u[2]! * v[1]!;
        const formula = checked(
          series,
          [first, second],
          [cross(rises, b) / cross(a, b), cross(a, rises) / cross(a, b)],
        );
        if (formula) return formula;
      }
    }
    return undefined;
  }
}

function checked(series: Series, products: Product[], slopes: number[]): Formula | undefined {
  const points = new Set(series.map((_, at) => products.map((product) => product.series[at]).join()));
  if (points.size < products.length + 2) return undefined;
  for (let divisor = 1; divisor <= MAX_DIVISOR; divisor++) {
    if (!slopes.every((slope) => Math.abs(slope * divisor - Math.round(slope * divisor)) < 1e-9)) continue;
    const factors = slopes.map((slope) => Math.round(slope * divisor));
    const rests = series.map(
      (value, at) =>
        products.reduce((rest, product, i) => rest - factors[i]! * product.series[at]!, value * divisor) + 0,
    );
    return isSteady(rests)
      ? { terms: products.map(({ sizes }, i) => ({ sizes, factor: factors[i]! })), constant: rests[0]!, divisor }
      : undefined;
  }
  return undefined;
}
