import type * as node from './terminal.ts';

export type Bar = node.Bar;

export const defaultStream: typeof node.defaultStream = () => ({ write: (line) => console.log(line.trimEnd()) });

export const createBar: typeof node.createBar = () => undefined;
