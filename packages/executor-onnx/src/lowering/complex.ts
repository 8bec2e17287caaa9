import { sizeOf, type Attrs, type Type, type Value } from '@x/graph';
import { typed, type Emit, type Typed } from './lowering.ts';

/** ONNX computes with no complex numbers, so such a value is two real ones. */
interface Complex extends Type {
  parts: [Value, Value];
}

const complexOf = (parts: Value[]): Complex => ({
  dtype: 'complex64',
  shape: parts[0]!.shape,
  parts: parts as [Value, Value],
});
const partsOf = (x: Value): [Value, Value] => (x as Complex).parts;

/** The two parts side by side, in a last axis. */
export const interleave = (e: Emit, x: Value): Value => e.op('stack', partsOf(x), { axis: x.shape.length });

export const separate = (e: Emit, pairs: Value): Value =>
  complexOf(e.apply('unstack', [pairs], { axis: pairs.shape.length - 1 }));

/** The ops that do the same to both parts. */
const LINEAR = 'neg add sub select reshape broadcast transpose slice pad concat reverse gather scatterSet check'.split(
  ' ',
);

/** An op that takes or gives complex numbers, or nothing if it is a composite. */
export function onComplex(
  e: Emit,
  op: string,
  inputs: readonly Value[],
  attrs: Attrs,
  [result]: Type[],
): Value[] | undefined {
  if (op === 'real' || op === 'imag') return [partsOf(inputs[0]!)[op === 'real' ? 0 : 1]];
  if (op === 'complex') return [complexOf(inputs.map((part) => e.broadcast(part, result!.shape)))];
  if (op === 'mul') {
    const [[a, b], [c, d]] = [partsOf(inputs[0]!), partsOf(inputs[1]!)];
    return [complexOf([e.sub(e.mul(a, c), e.mul(b, d)), e.add(e.mul(a, d), e.mul(b, c))])];
  }
  if (op === 'fft') {
    const { shape } = result!;
    if (sizeOf(shape) === 0) return [...inputs];
    const rows = e.reshape(interleave(e, inputs[0]!), [sizeOf(shape.slice(0, -1)), shape.at(-1)!, 2]) as Typed;
    const spectrum = typed(e.one('DFT', [rows], { axis: 1, inverse: Number(attrs.inverse) }), rows.shape);
    return [separate(e, e.reshape(spectrum, [...shape, 2]))];
  }
  if (!LINEAR.includes(op)) return undefined;
  const part = (which: number): Value =>
    e.op(
      op,
      inputs.map((x) => (x.dtype === 'complex64' ? partsOf(x)[which]! : x)),
      attrs,
    );
  return [complexOf([part(0), part(1)])];
}
