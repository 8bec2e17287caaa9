import { AsyncContext } from '@x/platform';
import { isThenable } from '../check.ts';

/** Runs each named task once, however many callers ask and whenever they do. A task that fails may run again. */
export class HookTracker<Task extends string> {
  readonly #done = new Map<Task, unknown>();
  readonly #running = new Map<Task, PromiseLike<unknown>>();
  /** The tasks whose bodies the current code is part of. */
  readonly #enclosing = new AsyncContext<readonly Task[]>('until-return');
  #activeBodies = 0;

  isDone(task: Task): boolean {
    return this.#done.has(task);
  }

  /** Calls `body` with those of `tasks` that are left to do. A synchronous body stays synchronous. */
  run(tasks: readonly Task[], body: (left: readonly Task[]) => unknown): unknown {
    const left = tasks.filter((task) => !this.#done.has(task));
    if (left.length === 0) return this.#done.get(tasks[0]!);
    const enclosing = this.#enclosing.get() ?? [];
    // A hook that calls itself, or the hook it replaced, would otherwise wait for itself.
    if (left.some((task) => enclosing.includes(task))) return body(left);
    const running = left.map((task) => this.#running.get(task)).find(Boolean);
    if (running) return running.then(() => this.run(tasks, body));
    return this.#start(left, () => this.#enclosing.run([...enclosing, ...left], () => body(left)));
  }

  #start(tasks: readonly Task[], body: () => unknown): unknown {
    const settle = (): void => {
      for (const task of tasks) this.#running.delete(task);
      if (--this.#activeBodies === 0) this.#enclosing.rest();
    };
    const fail = (error: unknown): never => {
      settle();
      throw error;
    };
    let outcome: unknown;
    const succeed = (result: unknown): unknown => {
      settle();
      for (const task of tasks) this.#done.set(task, outcome);
      return result;
    };
    this.#activeBodies++;
    try {
      outcome = body();
    } catch (error) {
      fail(error);
    }
    if (!isThenable(outcome)) return succeed(outcome);
    const promise = outcome.then(succeed, fail);
    for (const task of tasks) this.#running.set(task, promise);
    return (outcome = promise);
  }
}
