/** What went wrong, without the status code and the names of TensorFlow's own nodes and functions. */
export function causeOf(message: string): string {
  const cause = message
    .replace(/^Invalid TF_Status: \d+\s*Message: /, '')
    .replace(/\{\{function_node [^}]*\}\} ?|\s*\[\[.*\]\]|\s*\[Op:.*\]/g, '');
  // That is how a check fails.
  return cause.replace(/ : Tensor had NaN values$/m, '').trim();
}

/** The name of the node that failed, if the message has it. */
export function failedNode(message: string): string | undefined {
  return /\{\{node ([^}]+)\}\}/.exec(message)?.[1];
}
