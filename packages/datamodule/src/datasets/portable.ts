import { isThenable } from '../check.ts';

/** How a worker thread makes its own copy of a value: it calls export `name` of `module` with `args`. */
export interface Recipe {
  module: string;
  name: string;
  args: ({ recipe: Recipe } | { value: unknown })[];
}

const recipes = new WeakMap<object, Recipe>();

export function recipeOf(value: unknown): Recipe | undefined {
  return recipes.get(value as object);
}

/** Records that `value` came from a call that a worker can repeat, unless an argument holds code that it cannot. */
export function withRecipe<Value extends object>(value: Value, module: string, name: string, args: unknown[]): Value {
  const holdsCode = (arg: unknown): boolean =>
    typeof arg === 'function' || typeof (arg as { get?: unknown } | undefined)?.get === 'function';
  if (args.some((arg) => !recipeOf(arg) && !(arg instanceof Map) && holdsCode(arg))) return value;
  const describe = (arg: unknown): Recipe['args'][number] => {
    const recipe = recipeOf(arg);
    return recipe ? { recipe } : { value: arg };
  };
  recipes.set(value, { module, name, args: args.map(describe) });
  return value;
}

export async function followRecipe({ module, name, args }: Recipe): Promise<unknown> {
  const make: unknown = (await import(module))[name];
  if (typeof make !== 'function') {
    throw new TypeError(`${module} does not export "${name}". Pass portable() the name that it is exported under.`);
  }
  return make(...(await Promise.all(args.map((arg) => ('recipe' in arg ? followRecipe(arg.recipe) : arg.value)))));
}

/**
 * Lets worker threads use the datasets, transforms or collate functions that `make` returns. Code cannot cross
 * threads, so each worker imports export `name` of `module` and calls it with copies of the same arguments:
 * `export const blur = portable(import.meta.url, 'blur', (radius: number) => (sample) => ...)`.
 */
export function portable<Args extends unknown[], Value extends object>(
  module: string | URL,
  name: string,
  make: (...args: Args) => Value,
): (...args: Args) => Value {
  const record = (value: unknown, args: Args): object => withRecipe(value as object, String(module), name, args);
  return (...args) => {
    const made = make(...args);
    return (isThenable(made) ? made.then((value) => record(value, args)) : record(made, args)) as Value;
  };
}
