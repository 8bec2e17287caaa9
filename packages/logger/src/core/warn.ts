/** Tells the user of a logging problem that must not stop the training. */
export function warn(message: string): void {
  console.warn(`[logger] ${message}`);
}
