import type { DType } from '@x/graph';
import { DataType, encodeModel } from '../format/index.ts';

/** A model that gives its input `x`, of any shape, as `y`. It moves a tensor to a device or back. */
export function copyModel(dtype: DType): Uint8Array {
  const type = { tensorType: { elemType: DataType[dtype] } };
  const node = [{ opType: 'Identity', input: ['x'], output: ['y'] }];
  const graph = { name: 'copy', node, input: [{ name: 'x', type }], output: [{ name: 'y', type }] };
  return encodeModel({ irVersion: 8, opsetImport: [{ domain: '', version: 18 }], graph });
}
