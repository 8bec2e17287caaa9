/** Stands in for a function or a class in a browser. Importing it is safe; calling or constructing it throws. */
export function needsNode(name: string, instead: string): (...args: unknown[]) => never {
  return function () {
    throw new Error(`${name} needs Node, and this is a browser. ${instead}`);
  };
}
