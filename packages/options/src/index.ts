export { checkOptionNames, checkOptionsObject } from './check-option-names.ts';
