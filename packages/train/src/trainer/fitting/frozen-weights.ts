import type { Weights } from '@x/tfjs-backend';
import { trainableFlags } from '@x/tfjs-backend/internal';

/** The names of what the program had frozen when training began, and of what was frozen at the checkpoint. */
export interface Frozen {
  configured: string[];
  reached: string[];
}

export const frozenIn = (model: Weights): string[] =>
  [...trainableFlags(model)].flatMap(([name, { trainable }]) => (trainable ? [] : name));

/** Repeats what the saved run had frozen or unfrozen on its way, but for weights that the program now sets otherwise. */
export function restoreFrozen(model: Weights, saved: Frozen, configured: string[]): void {
  const [before, reached, now] = [new Set(saved.configured), new Set(saved.reached), new Set(configured)];
  for (const [name, flag] of trainableFlags(model))
    if (before.has(name) === now.has(name)) flag.trainable = !reached.has(name);
}
