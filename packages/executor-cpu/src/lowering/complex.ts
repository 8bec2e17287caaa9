// The kernels have no complex numbers, so a complex value is planned as its real and imaginary parts.
import { sizeOf, type Attrs, type Type, type Value } from '@x/graph';
import { newView } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { scratchFor } from '../planning/steps.ts';
import { along, isEmpty, type Planner } from './lowering.ts';

export interface Complex extends Type {
  real: Value;
  imag: Value;
}

export const isComplex = (x: Type): x is Complex => x.dtype === 'complex64';

export const complex = (real: Value, imag: Value): Complex => ({ dtype: 'complex64', shape: real.shape, real, imag });

function times(p: Planner, a: Complex, b: Complex): Complex {
  return complex(
    p.sub(p.mul(a.real, b.real), p.mul(a.imag, b.imag)),
    p.add(p.mul(a.real, b.imag), p.mul(a.imag, b.real)),
  );
}

function fft(p: Planner, x: Complex): Complex {
  const length = x.shape.at(-1)!;
  if (isEmpty(x)) return x;
  if (length & (length - 1)) return asConvolution(p, x);
  const [real, imag] = [x.real, x.imag].map((part) => p.schedule.dense(part as Planned));
  const [realResult, imagResult] = [newView(x.real), newView(x.imag)];
  const rows = along(p, x, x.shape.length - 1, 20 * sizeOf(x.shape));
  const scratch = scratchFor(2 * length, 2 * length, length, length);
  p.schedule.add('Fft', { along: rows, real: real!, imag: imag!, realResult, imagResult }, { scratch });
  return complex(inMemory('float32', realResult), inMemory('float32', imagResult));
}

/** Swapping the real and imaginary parts before and after an FFT gives the inverse FFT, times the length. */
function inverseFft(p: Planner, { real, imag, shape }: Complex): Complex {
  const y = fft(p, complex(imag, real));
  return complex(p.div(y.imag, shape.at(-1)!), p.div(y.real, shape.at(-1)!));
}

/**
 * Bluestein's method turns an FFT of any length into a convolution, which FFTs of a power-of-two length can compute.
 */
function asConvolution(p: Planner, x: Complex): Complex {
  const [axis, length] = [x.shape.length - 1, x.shape.at(-1)!];
  const size = 2 ** Math.ceil(Math.log2(2 * length));
  const angle = (place: number): number => (Math.PI * (place ** 2 % (2 * length))) / length;
  const turns = (angles: number[]): Complex =>
    complex(p.constant(angles.map(Math.cos)), p.constant(angles.map(Math.sin)));
  const chirp = turns(Array.from({ length }, (_, place) => -angle(place)));
  const filter = turns(Array.from({ length: size }, (_, place) => angle(Math.min(place, size - place))));
  const paddings = x.shape.map((_, each) => [0, each === axis ? size - length : 0]);
  const padded = p.op('pad', [times(p, x, chirp), complex(p.scalar(0), p.scalar(0))], { paddings }) as Complex;
  const convolved = inverseFft(p, times(p, fft(p, padded), fft(p, filter)));
  return times(p, p.narrow(convolved, axis, 0, length) as Complex, chirp);
}

/** Lowers a primitive that takes or gives complex numbers. */
export function lowerComplex(p: Planner, op: string, inputs: readonly Value[], attrs: Attrs, { shape }: Type): Value {
  const [a, b] = inputs as [Complex, Complex];
  if (op === 'complex') return complex(p.broadcast(a, shape), p.broadcast(b, shape));
  if (op === 'real' || op === 'imag') return a[op];
  if (op === 'mul') return times(p, a, b);
  if (op === 'fft') return (attrs.inverse ? inverseFft : fft)(p, a);
  const onPart = (part: 'real' | 'imag'): Value =>
    p.op(
      op,
      inputs.map((x) => (isComplex(x) ? x[part] : x)),
      attrs,
    );
  return complex(onPart('real'), onPart('imag'));
}
