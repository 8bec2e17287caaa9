const writes = new Set<() => void>();
const reports = new Set<() => void>();
let listening = false;

/** Runs a synchronous task when the process exits. Reports come last, since a write may change what they tell. */
export function atExit(kind: 'write' | 'report', task: () => void): void {
  (kind === 'write' ? writes : reports).add(task);
  if (listening) return;
  listening = true;
  // A set's loop also reaches the tasks that other tasks add.
  process.once('exit', () => [writes, reports].forEach((tasks) => tasks.forEach((pending) => pending())));
}

export function cancelAtExit(task: () => void): void {
  writes.delete(task);
  reports.delete(task);
}
