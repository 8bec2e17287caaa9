/** Functions that take the place of tfjs's own in the `tf` that `useRuntime` returns. */
export const repairedOps = {};

export function installGradients(): void {}
