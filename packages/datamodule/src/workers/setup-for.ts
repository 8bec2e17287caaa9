import { realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../check.ts';
import type { Pipeline } from '../batches/pipeline.ts';
import { recipeOf, type Recipe } from '../datasets/portable.ts';
import type { WorkerSetup } from './protocol.ts';

function mainScript(): string | undefined {
  try {
    return pathToFileURL(realpathSync(process.argv[1]!)).href;
  } catch {
    return undefined;
  }
}

function checkCopyable({ name }: Recipe, value: unknown): void {
  try {
    structuredClone(value);
  } catch (cause) {
    throw new TypeError(`The arguments of "${name}" must be plain data, to reach workers: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function checkRecipe(recipe: Recipe | undefined): void {
  if (!recipe) return;
  if (recipe.module === mainScript()) {
    throw new Error(`Each worker would run the main script again to get "${recipe.name}". Move it to its own module.`);
  }
  for (const arg of recipe.args) {
    if ('recipe' in arg) checkRecipe(arg.recipe);
    else checkCopyable(recipe, arg.value);
  }
}

/** What workers need to run `pipeline`. Throws if they cannot. */
export function setupFor({ seed, ...steps }: Pipeline): WorkerSetup {
  const [dataset, transform, collate] = [steps.dataset, steps.transform, steps.collate].map(recipeOf);
  if (steps.transform ? !transform : !dataset) {
    throw new TypeError(
      `Workers cannot reach this ${steps.transform ? 'transform' : 'dataset, and there is no transform for them to run'}. ` +
        'Make it with a function from portable(), or leave out workers.',
    );
  }
  [dataset, transform, collate].forEach(checkRecipe);
  return { seed, dataset, transform, collate, collates: !steps.collate || !!collate };
}
