export { useRuntime } from './runtime/use-runtime.ts';
