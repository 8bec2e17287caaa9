import { engine } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';

/** The scopes that stock tfjs opens for its random ops. */
const DRAWS = new Set(
  'dropout multinomial randomGamma randomNormal randomStandardNormal randomUniform randomUniformInt truncatedNormal'
    .split(' ')
    .map((name) => `${name}__op`),
);

let isSeeded = false;

/** Runs one of stock's random ops, to which we have given a seed. */
export function withOwnSeed<Result>(run: () => Result): Result {
  isSeeded = true;
  try {
    return run();
  } finally {
    isSeeded = false;
  }
}

/** The functions that a program has imported cannot be replaced, but they can be noticed. */
export function hookStockDraws(): void {
  wrap(engine(), 'startScope', (stock) => (name) => {
    if (name && !isSeeded && DRAWS.has(name)) hooks.beforeStockDraw(name.replace('__op', ''));
    stock.call(engine(), name);
  });
}
