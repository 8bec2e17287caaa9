import { onEveryRank } from '../ranks.ts';
import type { Stateful } from '../stateful.ts';
import { listSome, messageOf } from '../values.ts';
import { checkShapes, isWeights, shapesOf, type Shapes } from '../weights/compare-weights.ts';

/** Puts saved state back into its parts, after checking all of them. */
export class StateRestorer {
  readonly #parts: Map<string, Stateful>;
  readonly #skipped: ReadonlySet<string>;
  readonly #optional: readonly string[];
  readonly #shapes = new Map<string, Shapes | undefined>();

  constructor(parts: ReadonlyMap<string, Stateful>, skip: readonly string[], optional: readonly string[]) {
    this.#skipped = new Set([...skip, ...optional.filter((name) => !parts.has(name))]);
    this.#parts = new Map([...parts].filter(([name]) => !this.#skipped.has(name)));
    this.#optional = optional;
  }

  /**
   * Notes the shapes of those named parts that are weights and have no check of their own.
   * That takes a copy of them, so calling this before the file is loaded keeps the two out of memory at once.
   */
  noteShapes(names: readonly string[]): void {
    for (const name of names) {
      const part = this.#parts.get(name);
      if (!part || part.checkStateDict || this.#shapes.has(name)) continue;
      const dict = part.stateDict();
      // An empty dict says nothing: an optimizer makes its moments at its first step.
      this.#shapes.set(name, isWeights(dict) && Object.keys(dict).length > 0 ? shapesOf(dict) : undefined);
    }
  }

  async restore(file: string, state: Record<string, unknown>): Promise<void> {
    for (const name of this.#optional) if (!Object.hasOwn(state, name)) this.#parts.delete(name);
    this.noteShapes(Object.keys(state).filter((name) => isWeights(state[name]) && Object.keys(state[name]).length > 0));
    await onEveryRank(() => this.#check(file, state));
    for (const [name, part] of this.#parts) {
      try {
        await part.loadStateDict(state[name]);
      } catch (cause) {
        const advice = 'Earlier parts are loaded already; a checkStateDict() on this part would prevent that.';
        throw new Error(`Cannot load "${name}" from ${file}: ${messageOf(cause)}\n${advice}`, { cause });
      }
    }
  }

  async #check(file: string, state: Record<string, unknown>): Promise<void> {
    const problems: string[] = [];
    const missing = [...this.#parts.keys()].filter((name) => !Object.hasOwn(state, name));
    const extra = Object.keys(state).filter((name) => !this.#parts.has(name) && !this.#skipped.has(name));
    if (missing.length > 0) problems.push(`It has no state for: ${listSome(missing)}.`);
    if (extra.length > 0) problems.push(`It has state that nothing here takes: ${listSome(extra)}.`);
    if (extra.includes('engine')) problems.push('Call attach(engine) before resume().');
    else if (problems.length > 0) problems.push('Use the same parts as the saved run, or resume({ skip: [...] }).');

    for (const [name, part] of this.#parts) {
      if (missing.includes(name)) continue;
      const dict = state[name];
      const shapes = this.#shapes.get(name);
      try {
        await part.checkStateDict?.(dict);
        if (shapes && isWeights(dict)) checkShapes(shapes, shapesOf(dict));
      } catch (error) {
        problems.push(`${name}: ${messageOf(error)}`);
      }
    }
    if (problems.length > 0)
      throw new Error(`Cannot resume from ${file}; nothing was changed.\n${problems.join('\n')}`);
  }
}
