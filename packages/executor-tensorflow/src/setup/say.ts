/** Progress goes to standard error, which leaves standard output to the report. */
export function say(message: string): void {
  console.error(`x-train-setup: ${message}`);
}
