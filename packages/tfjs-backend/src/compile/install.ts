import * as tf from '@tensorflow/tfjs';
import { nativeBackend } from '../native/binding.ts';
import { currentData, residenceOf, residences } from './running/residence.ts';
import { tracing, untraced } from './tracing/active.ts';
import { duplicateHandle } from './tracing/evaluate.ts';

/** Lets the recorder see the native backend's ops and reads, and makes variables follow their values into sessions. */
export function installCompiler(): void {
  watchBackend();
  watchVariableData();
  watchVariableLifetime();
}

function watchBackend(): void {
  const backend = nativeBackend();
  const { executeSingleOutput, executeMultipleOutputs, readSync } = backend;
  backend.executeSingleOutput = (op, attributes, inputs) =>
    tracing.recorder?.op(op, attributes, inputs, 1)[0] ?? executeSingleOutput.call(backend, op, attributes, inputs);
  backend.executeMultipleOutputs = (op, attributes, inputs, count) =>
    tracing.recorder?.op(op, attributes, inputs, count) ??
    executeMultipleOutputs.call(backend, op, attributes, inputs, count);
  backend.readSync = (dataId) => {
    tracing.recorder?.read(dataId);
    return readSync.call(backend, dataId);
  };
}

/** Every use of a tensor goes through its `dataId`, so that one accessor serves all readers. */
function watchVariableData(): void {
  const { prototype } = tf.Variable;
  Object.defineProperty(prototype, 'dataId', {
    get(this: tf.Variable): object {
      return tracing.recorder ? tracing.recorder.standIn(this).dataId : currentData(this);
    },
    set(this: tf.Variable, dataId: object) {
      const residence = residences.get(this);
      if (residence) residence.dataId = dataId;
      else residences.set(this, { dataId, session: undefined, outdated: false });
    },
  });
  for (const variable of Object.values(tf.engine().registeredVariables)) {
    const { dataId } = variable;
    Reflect.deleteProperty(variable, 'dataId');
    variable.dataId = dataId;
  }

  const { assign } = prototype;
  prototype.assign = function (this: tf.Variable, value: tf.Tensor): void {
    if (value === this) return;
    // tfjs's own method words the error.
    if (value.dtype !== this.dtype || !tf.util.arraysEqual(value.shape, this.shape)) return assign.call(this, value);
    if (tracing.recorder) return tracing.recorder.assign(this, value);
    const residence = residenceOf(this);
    residence.outdated = false;
    assign.call(this, value);
    residence.session?.noteAssigned(this);
  };
}

function watchVariableLifetime(): void {
  const engine = tf.engine();
  const { makeVariable, disposeVariable } = engine;
  engine.makeVariable = (initial, ...rest) => {
    const { recorder } = tracing;
    if (!recorder) return makeVariable.call(engine, initial, ...rest);
    const { dataId } = initial;
    recorder.didSetUp = true;
    recorder.endRehearsal();
    return untraced(() =>
      makeVariable.call(engine, nativeBackend().createOutputTensor(duplicateHandle(dataId)), ...rest),
    );
  };
  engine.disposeVariable = (variable) =>
    untraced(() => {
      residenceOf(variable).session?.close();
      disposeVariable.call(engine, variable);
    });
}
