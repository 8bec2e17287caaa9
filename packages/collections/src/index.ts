export { isNdArray, type NdArray, type TypedArray } from './nd-array.ts';
