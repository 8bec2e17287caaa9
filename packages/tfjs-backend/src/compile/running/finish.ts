import * as tf from '@tensorflow/tfjs';
import { allocate, type Elements } from '@x/graph';
import { materialize, type Placeholder } from '../recording/graph-backend.ts';
import type { Recording } from '../recording/recording.ts';
import { PseudoOp, type TraceNode } from '../recording/trace.ts';
import { fillLater } from './waiting.ts';
import type { Executable } from './executable.ts';

// A recorded call ends in one of three ways: its graph runs, it falls back to eager execution, or it fails. In each
// case, the tensors that outlive the call must get real data in place of their placeholders.

/** Materializes the surviving placeholders whose elements are known already, and returns the ones left to compute. */
function materializeKnown({ alive, real }: Recording): Placeholder[] {
  const computed: Placeholder[] = [];
  for (const data of alive) {
    if (data.elements) materialize(data, real.backendInstance, data.elements.slice());
    else computed.push(data);
  }
  alive.clear();
  for (const data of computed) alive.add(data);
  return computed;
}

export function finishWithGraph(call: Recording, executableOf: (end: TraceNode) => Executable): void {
  const survivors = materializeKnown(call);
  call.apply(
    PseudoOp.end,
    survivors.map(({ value }) => value!),
  );
  const results = executableOf(call.node).run(call.feeds, call.captured);
  const outputs =
    results instanceof Promise
      ? fillLater(
          survivors.map(({ value }) => allocate(value!)),
          results,
        )
      : results;
  survivors.forEach((data, index) => materialize(data, call.real.backendInstance, outputs[index]!));
}

export function finishEagerly(call: Recording): void {
  const survivors = materializeKnown(call);
  const written = [...call.variables].filter(([, { first, now }]) => first !== now);
  call.compute(call.node.trace().flatMap(({ op, outputs }) => (op === 'check' ? outputs : [])));
  const tensors = call.compute([...written.map(([, { now }]) => now), ...survivors.map(({ value }) => value!)]);
  written.forEach(([variable], index) => variable.isDisposed || variable.assign(tensors[index]!));
  survivors.forEach((data, index) =>
    materialize(data, call.real.backendInstance, copyOf(tensors[written.length + index]!)),
  );
}

/** Computes the tensors that a failed step has kept, since after a failed eager step they would be usable too. */
export function finishAfterFailure(call: Recording): void {
  for (const undo of call.undo) undo();
  for (const data of materializeKnown(call)) {
    try {
      materialize(data, call.real.backendInstance, copyOf(call.compute([data.value!])[0]!));
    } catch {
      // This tensor depends on the op that failed. It is unregistered, so that using it throws "Tensor is disposed".
      tf.engine().state.tensorInfo.delete(data);
      Object.assign(data, { value: undefined, references: 0 });
    }
  }
}

const copyOf = (tensor: tf.Tensor): Elements => tensor.dataSync().slice() as Elements;
