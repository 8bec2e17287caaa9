import type { DType } from './network.ts';

/** ONNX's types of elements, by their numbers. */
const NAMES =
  `undefined float uint8 int8 uint16 int16 int32 int64 string bool float16 double uint32 uint64 complex64 complex128 bfloat16
  float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz uint4 int4 float4e2m1 float8e8m0 uint2 int2`.split(/\s+/);

export const typeName = (type: number): string => NAMES[type] ?? `type ${type}`;
export const typeNumber = (name: string): number => NAMES.indexOf(name);

/** The type that we compute one of ONNX's in, if any. */
export function dtypeOf(type: number): DType | undefined {
  const name = typeName(type);
  if (/^(b?float(16)?|double)$/.test(name)) return 'float32';
  return /^u?int(8|16|32|64)$/.test(name) ? 'int32' : name === 'bool' ? 'bool' : undefined;
}

/** For an integer type of under 32 bits: its lowest value, and how many it has. */
export function narrowRange(type: number | undefined): [lowest: number, count: number] | undefined {
  const [, unsigned, bits] = /^(u?)int(8|16)$/.exec(typeName(type ?? 0)) ?? [];
  return bits ? [unsigned ? 0 : -(2 ** (+bits - 1)), 2 ** +bits] : undefined;
}
