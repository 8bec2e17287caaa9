import type { Options } from 'tsup';

/** The build that every package shares: ESM with declarations, one output file for each entry point. */
export function library(entry: Record<string, string>, overrides: Options = {}): Options {
  return {
    entry,
    format: 'esm',
    target: 'node20',
    dts: { compilerOptions: { customConditions: [] } },
    clean: true,
    removeNodeProtocol: false,
    ...overrides,
  };
}
