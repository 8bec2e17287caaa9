import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { engine, lostMaskOf, setLostMask, type LostMask } from '@x/tfjs-patches/internal';
import { noteOrigin, originOf, type Origin } from '../logits.ts';
import { recording, type Binding, type Recording, type FeedSource } from '../recording/recording.ts';
import { same, type TraceNode, type Traced } from '../recording/trace.ts';
import { checking, expectSkip } from './check.ts';
import { RegionTape, type RegionEntry } from './region-tape.ts';

type Outputs = tf.Tensor | readonly (tf.Tensor | undefined)[];

/** The traced values of a tensor, of its padding mask and, if it holds probabilities, of its logits. */
interface TracedTensor {
  value: Traced;
  mask: Traced | undefined;
  lostMask: LostMask | undefined;
  origin: Origin<Traced> | undefined;
}

/**
 * The cache entry for a region, which is a piece of our own code such as a layer or an optimizer's update. It holds all
 * effects that the code had when it ran from one node, up to the node `to` at which it ended.
 */
interface Region {
  key: readonly unknown[];
  to: TraceNode;
  feedSources: FeedSource[];
  variables: [tf.Variable, Binding][];
  outputs: (TracedTensor | undefined)[];
  isList: boolean;
  tape: RegionTape | undefined;
}

/** Several regions are cached for one node, because code may start there with other arguments or settings. */
const MAX_REGIONS_PER_NODE = 4;

const regions = new WeakMap<TraceNode, Region[]>();

/**
 * Runs `run` as a region. If it has run from the same node with the same key and inputs before, it is skipped, and its
 * cached effects are replayed. So `key` must hold all that the code reads besides its inputs and variables, and numbers
 * that change on each step must be live feeds. X_TRAIN_CHECK_SKIPPING=1 checks that.
 */
export function skippable<Result extends Outputs>(
  key: readonly unknown[],
  inputs: readonly tf.Tensor[],
  run: (inputs: tf.Tensor[]) => Result,
): Result {
  const call = recording();
  if (!call || call.isInRegion || call.fallbackReason) return run(inputs as tf.Tensor[]);
  const values = inputs.map((input) => call.traced(input));
  const masks = inputs.some(maskOf) ? inputs.map((input) => tracedMask(call, input)) : [];
  const lostMasks = inputs.some(lostMaskOf) ? inputs.map(lostMaskOf) : [];
  const origins = inputs.map(originOf);
  const traced = origins.some(Boolean) ? origins.map((origin) => tracedOrigin(call, origin)) : [];
  const fullKey = [key, values, masks, lostMasks, traced, engine().isTapeOn(), engine().state.gradientDepth];
  const from = call.node;
  const cached = regions.get(from)?.find((known) => isValid(known) && same(known.key, fullKey));
  let region = cached!;
  if (cached && !checking.isOn) replay(call, cached);
  else {
    const compare = cached && expectSkip(call, cached.to, cached.feedSources);
    const captures = call.captureCount;
    const given = values.map((value, index) => ({
      value,
      mask: masks[index],
      lostMask: lostMasks[index],
      origin: traced[index],
    }));
    region = recordRegion(call, fullKey, given, run);
    if (compare) compare(effectsOf(cached), effectsOf(region));
    // A region that captured a tensor is not cached, because its code may capture a different tensor next time.
    else if (call.captureCount === captures && !call.fallbackReason && isValid(region))
      regions.set(from, [region, ...(regions.get(from) ?? []).filter(isValid)].slice(0, MAX_REGIONS_PER_NODE));
  }

  const { tensors: outputs, logits } = tensorsOf(call, region.outputs);
  if (region.tape) {
    const given = traced.length > 0 ? [...inputs, ...origins.flatMap((origin) => origin?.logits ?? [])] : inputs;
    const entry: RegionEntry = {
      kernelName: 'skipped',
      attrs: (cached ?? region).tape!,
      tape: region.tape,
      given,
      inputs: { ...(given as object) },
      outputs: [...outputs, ...logits] as tf.Tensor[],
      saved: [],
    };
    engine().state.activeTape!.push(entry);
  }
  return (region.isList ? outputs : outputs[0]) as Result;
}

const isValid = ({ to, tape }: Region): boolean => to.isCached && (tape?.hasStockGradients ?? true);

const effectsOf = ({ outputs, isList, tape }: Region): Record<string, unknown> => ({
  outputs: [isList, outputs],
  'ops on the gradient tape': tape?.nodes.map(({ kernelName }) => kernelName),
  'variables on the gradient tape': tape?.variables,
});

function tracedMask(call: Recording, tensor: tf.Tensor): Traced | undefined {
  const mask = maskOf(tensor);
  return mask && call.traced(mask);
}

function tracedOrigin(call: Recording, origin: Origin | undefined): Origin<Traced> | undefined {
  return origin && { ...origin, logits: origin.logits && call.traced(origin.logits) };
}

/**
 * Makes tensors for traced values, with their masks. It lists their logits too, since gradients may flow through those.
 */
function tensorsOf(
  call: Recording,
  list: (TracedTensor | undefined)[],
): { tensors: (tf.Tensor | undefined)[]; logits: tf.Tensor[] } {
  const all: tf.Tensor[] = [];
  const tensors = list.map((each) => {
    if (!each) return undefined;
    const { value, mask, lostMask, origin } = each;
    const tensor = call.tensor(value);
    // The mask is kept out of the current scope, because tfjs frees it together with its tensor.
    if (mask) tensor.kerasMask = tf.keep(call.tensor(mask));
    if (lostMask) setLostMask(tensor, lostMask);
    const logits = origin?.logits && call.tensor(origin.logits);
    if (origin) noteOrigin(tensor, { ...origin, logits });
    if (logits) all.push(logits);
    return tensor;
  });
  return { tensors, logits: all };
}

function replay(call: Recording, { to, feedSources, variables }: Region): void {
  call.feedFrom(feedSources);
  for (const [variable, binding] of variables) call.variables.set(variable, binding);
  call.node = to;
}

function recordRegion(
  call: Recording,
  key: unknown[],
  given: TracedTensor[],
  run: (inputs: tf.Tensor[]) => Outputs,
): Region {
  const tape = engine().isTapeOn() ? engine().state.activeTape! : undefined;
  const tapeLength = tape?.length;
  const feedSources = call.feedSources.length;
  const before = new Map(call.variables);
  let region!: Region;
  call.isInRegion = true;
  try {
    tf.tidy(() => {
      // The region gets input tensors of its own, so that its tape entries name none of this call's and can serve later
      // calls.
      const { tensors: inputs, logits } = tensorsOf(call, given);
      const result = run(inputs as tf.Tensor[]);
      const outputs = Array.isArray(result) ? (result as (tf.Tensor | undefined)[]) : [result as tf.Tensor];
      const origins = outputs.map((output) => output && originOf(output));
      const ends = [...outputs, ...origins.flatMap((origin) => origin?.logits ?? [])];
      region = {
        key,
        outputs: outputs.map(
          (output, index) =>
            output && {
              value: call.traced(output),
              mask: tracedMask(call, output),
              lostMask: lostMaskOf(output),
              origin: tracedOrigin(call, origins[index]),
            },
        ),
        isList: Array.isArray(result),
        to: call.node,
        feedSources: call.feedSources.slice(feedSources),
        variables: [...call.variables].filter(([variable, binding]) => before.get(variable) !== binding),
        tape: tape && new RegionTape([...inputs, ...logits], tape.splice(tapeLength!), ends),
      };
    });
  } finally {
    call.isInRegion = false;
  }
  // Tensors saved for the backward pass must serve later calls without counting as leaks. Their placeholders hold no
  // memory, so they are unregistered from tfjs and then marked as usable again.
  for (const tensor of region.tape?.nodes.flatMap(({ saved }) => saved) ?? []) {
    if (!tensor) continue;
    tensor.dispose();
    Object.assign(tensor, { isDisposedInternal: false });
  }
  return region;
}
