import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { engine, hasStockGradient, type TapeNode } from '@x/tfjs-patches/internal';
import { noteOrigin, originOf, type Origin } from '../logits.ts';
import { recording, type Held, type Recording, type Supply } from '../recording/recording.ts';
import { same, type Mark, type Traced } from '../recording/trail.ts';

type Outputs = tf.Tensor | readonly (tf.Tensor | undefined)[];

/** A tensor as the trail knows it, with the mask and the logits that travel with it. */
interface Masked {
  value: Traced;
  mask: Traced | undefined;
  origin: Origin<Traced> | undefined;
}

/** What a stretch of our own code did when it last ran from one place of the trail. */
interface Shortcut {
  key: readonly unknown[];
  to: Mark;
  supplies: Supply[];
  variables: [tf.Variable, Held][];
  outputs: (Masked | undefined)[];
  isList: boolean;
  tape: TapeStretch | undefined;
}

/** What the code put on the tape, between the tensors that it was given and those that it gave. */
class TapeStretch {
  readonly inputs: (tf.Tensor | undefined)[];
  readonly nodes: TapeNode[];
  readonly outputs: (tf.Tensor | undefined)[];
  readonly variables: tf.Variable[];
  readonly #kernels: string[];

  constructor(inputs: (tf.Tensor | undefined)[], nodes: TapeNode[], outputs: (tf.Tensor | undefined)[]) {
    this.inputs = inputs;
    this.nodes = nodes;
    this.outputs = outputs;
    this.variables = [...new Set(variablesOn(nodes))];
    this.#kernels = [...new Set(nodes.map(({ kernelName }) => kernelName))];
  }

  /** The user may register another gradient for a kernel at any time. */
  get hasStockGradients(): boolean {
    return this.#kernels.every(hasStockGradient);
  }
}

/** Stands on the tape for all that a shortcut put there. */
interface SkippedNode extends TapeNode {
  attrs: TapeStretch;
  given: readonly (tf.Tensor | undefined)[];
}

/** The same code may be reached from one place with other arguments or settings. */
const MAX_SHORTCUTS_FROM_A_MARK = 4;

const shortcuts = new WeakMap<Mark, Shortcut[]>();

/**
 * Runs our own code or, in a recording that has come the same way before, skips it and repeats its effects. What it does
 * must follow from `key`, its inputs and the variables that it reads. Numbers that change must be live.
 */
export function skippable<Result extends Outputs>(
  key: readonly unknown[],
  inputs: readonly tf.Tensor[],
  run: (inputs: tf.Tensor[]) => Result,
): Result {
  const call = recording();
  if (!call || call.isInShortcut || call.obstacle) return run(inputs as tf.Tensor[]);
  const values = inputs.map((input) => call.traced(input));
  const masks = inputs.some(maskOf) ? inputs.map((input) => tracedMask(call, input)) : [];
  const origins = inputs.map(originOf);
  const traced = origins.some(Boolean) ? origins.map((origin) => tracedOrigin(call, origin)) : [];
  const ofOrigins = traced.map((origin) => origin && [origin.activation, origin.logits]);
  const fullKey = [key, values, masks, ofOrigins, engine().isTapeOn(), engine().state.gradientDepth];
  const from = call.mark;
  let shortcut = shortcuts.get(from)?.find((known) => isValid(known) && same(known.key, fullKey));
  if (shortcut) take(call, shortcut);
  else {
    const captures = call.captures.size;
    const given = values.map((value, index) => ({ value, mask: masks[index], origin: traced[index] }));
    shortcut = recordShortcut(call, fullKey, given, run);
    const others = (shortcuts.get(from) ?? []).filter(isValid).slice(0, MAX_SHORTCUTS_FROM_A_MARK - 1);
    // A tensor from outside may be another next time.
    const isRepeatable = call.captures.size === captures && !call.obstacle && isValid(shortcut);
    if (isRepeatable) shortcuts.set(from, [shortcut, ...others]);
  }

  const { tensors: outputs, logits } = tensorsOf(call, shortcut.outputs);
  if (shortcut.tape) {
    const given = traced.length > 0 ? [...inputs, ...origins.flatMap((origin) => origin?.logits ?? [])] : inputs;
    const node: SkippedNode = {
      kernelName: 'skipped',
      attrs: shortcut.tape,
      given,
      inputs: { ...(given as object) },
      outputs: [...outputs, ...logits] as tf.Tensor[],
      saved: [],
    };
    engine().state.activeTape!.push(node);
  }
  return (shortcut.isList ? outputs : outputs[0]) as Result;
}

const isValid = ({ to, tape }: Shortcut): boolean => to.isKept && (tape?.hasStockGradients ?? true);

function tracedMask(call: Recording, tensor: tf.Tensor): Traced | undefined {
  const mask = maskOf(tensor);
  return mask && call.traced(mask);
}

function tracedOrigin(call: Recording, origin: Origin | undefined): Origin<Traced> | undefined {
  return origin && { ...origin, logits: origin.logits && call.traced(origin.logits) };
}

/** Also gives the logits behind them, which a gradient may flow through. */
function tensorsOf(
  call: Recording,
  list: (Masked | undefined)[],
): { tensors: (tf.Tensor | undefined)[]; logits: tf.Tensor[] } {
  const all: tf.Tensor[] = [];
  const tensors = list.map((each) => {
    if (!each) return undefined;
    const { value, mask, origin } = each;
    const tensor = call.tensor(value);
    // tfjs frees the mask with the tensor.
    if (mask) tensor.kerasMask = tf.keep(call.tensor(mask));
    const logits = origin?.logits && call.tensor(origin.logits);
    if (origin) noteOrigin(tensor, { ...origin, logits });
    if (logits) all.push(logits);
    return tensor;
  });
  return { tensors, logits: all };
}

function take(call: Recording, { to, supplies, variables }: Shortcut): void {
  call.supply(supplies);
  for (const [variable, held] of variables) call.variables.set(variable, held);
  call.mark = to;
}

function recordShortcut(
  call: Recording,
  key: unknown[],
  given: Masked[],
  run: (inputs: tf.Tensor[]) => Outputs,
): Shortcut {
  const tape = engine().isTapeOn() ? engine().state.activeTape! : undefined;
  const tapeLength = tape?.length;
  const supplies = call.supplies.length;
  const before = new Map(call.variables);
  let shortcut!: Shortcut;
  call.isInShortcut = true;
  try {
    tf.tidy(() => {
      // The code gets tensors of its own, so that what it puts on the tape can serve later calls.
      const { tensors: inputs, logits } = tensorsOf(call, given);
      const result = run(inputs as tf.Tensor[]);
      const outputs = Array.isArray(result) ? (result as (tf.Tensor | undefined)[]) : [result as tf.Tensor];
      const origins = outputs.map((output) => output && originOf(output));
      const ends = [...outputs, ...origins.flatMap((origin) => origin?.logits ?? [])];
      shortcut = {
        key,
        outputs: outputs.map(
          (output, index) =>
            output && {
              value: call.traced(output),
              mask: tracedMask(call, output),
              origin: tracedOrigin(call, origins[index]),
            },
        ),
        isList: Array.isArray(result),
        to: call.mark,
        supplies: call.supplies.slice(supplies),
        variables: [...call.variables].filter(([variable, held]) => before.get(variable) !== held),
        tape: tape && new TapeStretch([...inputs, ...logits], tape.splice(tapeLength!), ends),
      };
    });
  } finally {
    call.isInShortcut = false;
  }
  // A placeholder holds no memory, so the saved tensors stay usable once they are off tfjs's books.
  for (const tensor of shortcut.tape?.nodes.flatMap(({ saved }) => saved) ?? []) {
    if (!tensor) continue;
    tensor.dispose();
    Object.assign(tensor, { isDisposedInternal: false });
  }
  return shortcut;
}

/** The variables that the ops on a tape have read. Some may be there several times. */
export function variablesOn(tape: TapeNode[]): tf.Variable[] {
  const found: tf.Variable[] = [];
  for (const { inputs, attrs } of tape) {
    if (attrs instanceof TapeStretch) for (const variable of attrs.variables) found.push(variable);
    for (const name in inputs) if (inputs[name] && 'assign' in inputs[name]) found.push(inputs[name] as tf.Variable);
  }
  return found;
}

/** The tape with each skipped stretch in full. */
export function unfold(tape: TapeNode[]): TapeNode[] {
  const link = (x: tf.Tensor | undefined, y: tf.Tensor | undefined): TapeNode[] =>
    x && y
      ? [{ kernelName: tf.Identity, inputs: { x }, outputs: [y], saved: [], gradient: ([dy]) => ({ x: () => dy! }) }]
      : [];
  return tape.flatMap((node) => {
    if (!(node.attrs instanceof TapeStretch)) return node;
    const { inputs, nodes, outputs } = node.attrs;
    return [
      ...inputs.flatMap((input, i) => link((node as SkippedNode).given[i], input)),
      ...nodes,
      ...outputs.flatMap((output, i) => link(output, node.outputs[i])),
    ];
  });
}
