import type { Network, Node } from '../core/network.ts';

/** An operator and then its inputs, a name for any value, a scalar of the file, or a choice. */
export type Pattern = Pattern[] | string | number | { either: Pattern[] } | Named;

/** Gives a name to the value that a pattern matches. */
interface Named {
  as: string;
  pattern: Pattern;
}

/** The values that a pattern's names stand for. */
export type Found = Readonly<Record<string, string>>;

export const either = (...choices: Pattern[]): Pattern => ({ either: choices });
export const named = (as: string, pattern: Pattern): Pattern => ({ as, pattern });

/** Finds patterns among the nodes of a network's main graph. */
export class Matcher {
  readonly #network: Network;
  readonly #producers: Map<string, Node>;

  constructor(network: Network) {
    this.#network = network;
    this.#producers = new Map(network.body.nodes.map((node) => [node.outputs[0]!, node]));
  }

  producer(name: string | undefined): Node | undefined {
    return this.#producers.get(name!);
  }

  /** The number that a value is, if it is a scalar of the file. */
  scalar(name: string | undefined): number | undefined {
    const literal = this.#network.literals.get(name!);
    return literal?.elements.length === 1 && literal.shape.length <= 1 ? literal.elements[0] : undefined;
  }

  /** Each way in which the value fits the pattern. Inputs after those that the pattern lists are not looked at. */
  *matches(pattern: Pattern, name: string | undefined, found: Found = {}): Generator<Found> {
    if (!name) return;
    if (typeof pattern === 'number') {
      if (Math.abs(this.scalar(name)! - pattern) <= 1e-6 * pattern) yield found;
    } else if (typeof pattern === 'string') {
      if ((found[pattern] ?? name) === name) yield { ...found, [pattern]: name };
    } else if ('either' in pattern) {
      for (const choice of pattern.either) yield* this.matches(choice, name, found);
    } else if ('as' in pattern) {
      for (const each of this.matches(pattern.as, name, found)) yield* this.matches(pattern.pattern, name, each);
    } else {
      const [[op, ...parts], node] = [pattern, this.producer(name)];
      if (!node || node.op !== op) return;
      yield* this.#all(parts, node.inputs, found);
      if (op === 'Add' || op === 'Mul') yield* this.#all(parts, node.inputs.toReversed(), found);
    }
  }

  *#all([first, ...rest]: Pattern[], names: string[], found: Found): Generator<Found> {
    if (first === undefined) yield found;
    else for (const each of this.matches(first, names[0], found)) yield* this.#all(rest, names.slice(1), each);
  }
}
