import * as tf from '@tensorflow/tfjs';
import { engine, hasStockGradient, type TapeNode } from '@x/tfjs-patches/internal';
import { recording, type Held, type Recording, type Supply } from '../recording/recording.ts';
import { same, type Mark, type Traced } from '../recording/trail.ts';

type Outputs = tf.Tensor | readonly (tf.Tensor | undefined)[];

/** What a stretch of our own code did when it last ran from one place of the trail. */
interface Shortcut {
  key: readonly unknown[];
  to: Mark;
  supplies: Supply[];
  variables: [tf.Variable, Held][];
  outputs: (Traced | undefined)[];
  isList: boolean;
  tape: TapeStretch | undefined;
}

/** What the code put on the tape, between the tensors that it was given and those that it gave. */
class TapeStretch {
  readonly inputs: tf.Tensor[];
  readonly nodes: TapeNode[];
  readonly outputs: (tf.Tensor | undefined)[];

  constructor(inputs: tf.Tensor[], nodes: TapeNode[], outputs: (tf.Tensor | undefined)[]) {
    [this.inputs, this.nodes, this.outputs] = [inputs, nodes, outputs];
  }
}

/** Stands on the tape for all that a shortcut put there. */
interface SkippedNode extends TapeNode {
  attrs: TapeStretch;
  given: readonly tf.Tensor[];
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
  const fullKey = [key, values, engine().isTapeOn(), engine().state.gradientDepth];
  const from = call.mark;
  let shortcut = shortcuts.get(from)?.find((known) => known.to.isKept && same(known.key, fullKey));
  if (shortcut) take(call, shortcut);
  else {
    const captures = call.captures.size;
    shortcut = blaze(call, fullKey, values, run);
    const others = (shortcuts.get(from) ?? []).filter(({ to }) => to.isKept).slice(0, MAX_SHORTCUTS_FROM_A_MARK - 1);
    // A tensor from outside, or a gradient that the user has registered, may be another next time.
    const isPure =
      call.captures.size === captures &&
      (shortcut.tape?.nodes ?? []).every(({ kernelName }) => hasStockGradient(kernelName));
    if (isPure && !call.obstacle) shortcuts.set(from, [shortcut, ...others]);
  }

  const outputs = shortcut.outputs.map((value) => value && call.tensor(value));
  if (shortcut.tape) {
    const node: SkippedNode = {
      kernelName: 'skipped',
      attrs: shortcut.tape,
      given: inputs,
      inputs: { ...(inputs as object) },
      outputs: outputs as tf.Tensor[],
      saved: [],
    };
    engine().state.activeTape!.push(node);
  }
  return (shortcut.isList ? outputs : outputs[0]) as Result;
}

function take(call: Recording, { to, supplies, variables }: Shortcut): void {
  call.supply(supplies);
  for (const [variable, held] of variables) call.variables.set(variable, held);
  call.mark = to;
}

function blaze(call: Recording, key: unknown[], values: Traced[], run: (inputs: tf.Tensor[]) => Outputs): Shortcut {
  const tape = engine().isTapeOn() ? engine().state.activeTape! : undefined;
  const [tapeLength, supplies, before] = [tape?.length, call.supplies.length, new Map(call.variables)];
  let shortcut!: Shortcut;
  call.isInShortcut = true;
  try {
    tf.tidy(() => {
      // The code gets tensors of its own, so that what it puts on the tape can serve later calls.
      const inputs = values.map((value) => call.tensor(value));
      const result = run(inputs);
      const outputs = Array.isArray(result) ? (result as (tf.Tensor | undefined)[]) : [result as tf.Tensor];
      shortcut = {
        key,
        outputs: outputs.map((output) => output && call.traced(output)),
        isList: Array.isArray(result),
        to: call.mark,
        supplies: call.supplies.slice(supplies),
        variables: [...call.variables].filter(([variable, held]) => before.get(variable) !== held),
        tape: tape && new TapeStretch(inputs, tape.splice(tapeLength!), outputs),
      };
    });
  } finally {
    call.isInShortcut = false;
  }
  // A placeholder holds no memory, so the saved tensors stay usable once they are off tfjs's books.
  for (const tensor of shortcut.tape?.nodes.flatMap(({ saved }) => saved) ?? []) {
    tensor?.dispose();
    if (tensor) Object.assign(tensor, { isDisposedInternal: false });
  }
  return shortcut;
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
