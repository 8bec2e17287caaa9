import { elementwiseCases } from './elementwise-cases.ts';
import { layoutCases } from './layout-cases.ts';
import { productCases } from './product-cases.ts';
import { reductionCases } from './reduction-cases.ts';

/** Pairs of a name and a function `(draw, tf) => ({ inputs, f, ...options to show on a failure })`. */
export const cases = Object.entries({ ...elementwiseCases, ...reductionCases, ...layoutCases, ...productCases });
