import { getRank, type Stateful } from '@x/train';
import type { Task } from './task.ts';

export type Settings = Record<string, unknown>;

/** Flags that say where and how a run is carried out, not what it computes. */
const FREE_FLAGS = ['out', 'resume', 'checkpointEvery', 'device', 'executor', 'threads', 'compile', 'workers'];

const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Keeps a run's flags in its checkpoints, and refuses to resume with others. */
export function settingsGuard(task: Task, flags: object): Stateful<Settings> {
  const free = [...FREE_FLAGS, ...(task.freeFlags ?? []), 'epochs'];
  const now: Settings = { ...flags, task: task.name };
  return {
    stateDict: () => now,
    checkStateDict(saved) {
      if (saved.task !== now.task) throw new Error(`That run is of the task ${saved.task}. Choose another --out.`);
      const changes = Object.keys({ ...saved, ...now })
        .filter((name) => !free.includes(name) && JSON.stringify(saved[name]) !== JSON.stringify(now[name]))
        .map((name) => `${flagOf(name)} was ${saved[name] ?? 'not given'} and is ${now[name] ?? 'not given'}`);
      if (changes.length > 0) throw new Error(`${changes.join('; ')}. Use the same flags, or another --out.`);
    },
    loadStateDict(saved) {
      if (saved.epochs === now.epochs || getRank() > 0) return;
      console.warn(`--epochs was ${saved.epochs} and is ${now.epochs}, so the learning rate takes a new course.`);
    },
  };
}
