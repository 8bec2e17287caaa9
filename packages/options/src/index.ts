export { checkOptionNames, checkOptionsObject } from './check-option-names.ts';
export { editDistance, nearestName } from './nearest-name.ts';
export { rateFieldOf } from './rate-field.ts';
