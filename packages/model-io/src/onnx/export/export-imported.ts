import * as tf from '@tensorflow/tfjs';
import type { OnnxModel } from '@x/executor-onnx/internal';
import type { OnnxPort } from '../core/network.ts';
import { ImportedModel } from '../onnx-model.ts';
import { isSteady } from './formulas.ts';
import { probe, waysToOpen, type Dynamic } from './probes.ts';
import { rewriteFile } from './rewrite-file.ts';
import { TYPES, type Signature } from './signature.ts';
import { tryToRecord } from './record.ts';

function inputsOf({ inputs }: Signature, dynamic: Dynamic): OnnxPort[] {
  return inputs.map(({ name, type, shape, example }) => {
    const fixed = shape.map((size, axis) => {
      if (typeof size === 'number' || dynamic === 'all' || (dynamic === 'batch' && axis === 0)) return size;
      if (typeof dynamic === 'object') return dynamic[name]?.[axis] ?? example?.[axis] ?? size;
      if (example) return example[axis]!;
      throw new TypeError('Pass { example }, the x of a batch, to fix the sizes that the model leaves open.');
    });
    return { name, type, shape: fixed };
  });
}

/** The file says nothing of most inner values, at which a model may be cut. So a few recordings tell their types and shapes. */
function outputsOf(model: ImportedModel, signature: Signature): readonly OnnxPort[] {
  if (model.outputs.every(({ type, shape }) => type !== 'undefined' && shape)) return model.outputs;
  const attempt = tryToRecord(signature);
  let recordings;
  for (const axes of waysToOpen(signature.inputs, 'all')) recordings ??= probe(axes, new Set(), attempt);
  const found = recordings?.map(({ outputTypes }) => outputTypes);
  return model.outputs.map(({ name, type, shape }, place) => {
    const types = found?.map((each) => each[place]!) ?? [];
    const sizes = types[0]?.shape.map((size, axis) => (isSteady(types.map((each) => each.shape[axis])) ? size : null));
    return {
      name,
      type: type === 'undefined' ? (TYPES[types[0]?.dtype as 'bool'] ?? 'float') : type,
      shape: shape ?? sizes,
    };
  });
}

export function exportImported(model: ImportedModel, signature: Signature, dynamic: Dynamic): OnnxModel {
  let outputs!: readonly OnnxPort[];
  tf.tidy(() => void (outputs = outputsOf(model, signature)));
  return rewriteFile(ImportedModel.loadedOf(model), inputsOf(signature, dynamic), outputs);
}
