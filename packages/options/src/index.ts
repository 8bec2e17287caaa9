export { checkOptionNames, checkOptionsObject } from './check-option-names.ts';
export { nearestName } from './nearest-name.ts';
export { rateFieldOf, withCurrentName } from './former-names.ts';
