import * as tf from '@tensorflow/tfjs';
import { allocate, type Elements } from '@x/graph';
import { settle, type Placeholder } from '../recording/graph-backend.ts';
import type { Recording } from '../recording/recording.ts';
import { Source, type Mark } from '../recording/trail.ts';
import { fillLater } from './waiting.ts';
import type { Plan } from './plan.ts';

// A recorded call ends in one of three ways. Each gives real data to the tensors that outlive it.

/** Those whose numbers JavaScript has are settled here. Gives the others. */
function settleKnown({ alive, real }: Recording): Placeholder[] {
  const computed: Placeholder[] = [];
  for (const data of alive) {
    if (data.elements) settle(data, real.backendInstance, data.elements.slice());
    else computed.push(data);
  }
  alive.clear();
  for (const data of computed) alive.add(data);
  return computed;
}

export function finishWithGraph(call: Recording, planOf: (end: Mark) => Plan): void {
  const survivors = settleKnown(call);
  call.apply(
    Source.end,
    survivors.map(({ value }) => value!),
  );
  const results = planOf(call.mark).run(call.feeds, call.captured);
  const outputs =
    results instanceof Promise
      ? fillLater(
          survivors.map(({ value }) => allocate(value!)),
          results,
        )
      : results;
  survivors.forEach((data, index) => settle(data, call.real.backendInstance, outputs[index]!));
}

export function finishEagerly(call: Recording): void {
  const survivors = settleKnown(call);
  const written = [...call.variables].filter(([, { first, now }]) => first !== now);
  call.compute(call.mark.way().flatMap(({ op, outputs }) => (op === 'check' ? outputs : [])));
  const tensors = call.compute([...written.map(([, { now }]) => now), ...survivors.map(({ value }) => value!)]);
  written.forEach(([variable], index) => variable.isDisposed || variable.assign(tensors[index]!));
  survivors.forEach((data, index) => settle(data, call.real.backendInstance, copyOf(tensors[written.length + index]!)));
}

/** The step may have kept a tensor before it failed, as an eager one would have. */
export function finishAfterFailure(call: Recording): void {
  for (const undo of call.undo) undo();
  for (const data of settleKnown(call)) {
    try {
      settle(data, call.real.backendInstance, copyOf(call.compute([data.value!])[0]!));
    } catch {
      // It depends on what failed. Using it says that it is disposed of.
      tf.engine().state.tensorInfo.delete(data);
      Object.assign(data, { value: undefined, references: 0 });
    }
  }
}

const copyOf = (tensor: tf.Tensor): Elements => tensor.dataSync().slice() as Elements;
