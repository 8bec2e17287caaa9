const tasks = new Set<() => void>();
let listening = false;

/** Runs a synchronous task when the process exits, even one that another such task adds. */
export function atExit(task: () => void): void {
  tasks.add(task);
  if (listening) return;
  listening = true;
  process.once('exit', () => tasks.forEach((pending) => pending()));
}

export function cancelAtExit(task: () => void): void {
  tasks.delete(task);
}
