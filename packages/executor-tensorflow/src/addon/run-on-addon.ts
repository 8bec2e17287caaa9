import { expand, type Attrs, type Elements, type Type, type Value } from '@x/graph';
import type { AddonTensor, Binding } from './binding.ts';
import { Code, resolve, type Settings } from '../library/signatures.ts';
import { Emitter } from '../lowering/emitter.ts';
import type { Tensor, Typed } from '../lowering/lowering.ts';

/** The addon's codes for kinds of attribute. */
const KINDS: Record<string, number> = { string: 0, int: 1, 'list(int)': 1, float: 2, bool: 3, type: 4 };

/** Runs one op of a graph at once, on tensors of the addon. The caller owns those that come back. */
export function runOnAddon(
  binding: Binding,
  op: string,
  inputs: (Type & { id: number })[],
  attrs: Attrs,
): AddonTensor[] {
  const emitter = new AddonEmitter(binding);
  const given = inputs.map(({ id, dtype, shape }): Typed => ({ source: id, code: Code[dtype], dtype, shape }));
  const outputs = emitter.scoped(() => {
    // Each output needs a handle of its own, though it may be an input or another output.
    const seen = new Set(given.map(({ source }) => source));
    return emitter.apply(op, given, attrs).map((output) => {
      if (seen.has(output.source)) return { ...output, ...emitter.one('Identity', [output]) };
      seen.add(output.source);
      return output;
    });
  }) as Typed[];
  return outputs.map(({ source, code, shape }) => ({ id: source as number, dtype: code, shape: [...shape] }));
}

class AddonEmitter extends Emitter {
  readonly #binding: Binding;
  /** The handles that the innermost scope has made. */
  #made: number[] = [];

  constructor(binding: Binding) {
    super();
    this.#binding = binding;
  }

  /** The addon cannot pass the list of strings that TensorFlow's fused product takes. */
  override apply(op: string, inputs: readonly Value[], attrs?: Attrs): Typed[] {
    return op === 'linear' ? (expand(this, op, inputs, attrs) as Typed[]) : super.apply(op, inputs, attrs);
  }

  emit(op: string, inputs: (Tensor | Tensor[])[], settings: Settings = {}): Tensor[] {
    const { attributes, outputs } = resolve(op, inputs, settings);
    const described = attributes.map(({ name, kind, value }) => ({ name, type: KINDS[kind]!, value }));
    const ids = inputs.flat().map(({ source }) => source as number);
    return this.#binding.executeOp(op, described, ids, outputs.length).map(({ id, dtype }) => this.#own(id, dtype));
  }

  literal({ dtype, shape }: Type, elements: Elements): Tensor {
    return this.#own(this.#binding.createTensor(shape, Code[dtype], elements), Code[dtype]);
  }

  when(condition: Tensor, inputs: Tensor[], change: (inputs: Tensor[]) => Tensor): Tensor {
    return this.#binding.tensorDataSync(condition.source as number)[0] ? change(inputs) : inputs[0]!;
  }

  override scoped(run: () => Value[]): Value[] {
    const outer = this.#made;
    let results: Value[] = [];
    this.#made = [];
    try {
      return (results = run());
    } finally {
      const kept = new Set((results as Typed[]).map(({ source }) => source));
      for (const id of this.#made) {
        if (kept.has(id)) outer.push(id);
        else this.#binding.deleteTensor(id);
      }
      this.#made = outer;
    }
  }

  #own(id: number, code: number): Tensor {
    this.#made.push(id);
    return { source: id, code };
  }
}
