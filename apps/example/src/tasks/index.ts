import type { Task } from '../task.ts';
import { chat } from './chat/task.ts';
import { classify } from './classify/task.ts';
import { digits } from './digits/task.ts';
import { images } from './images/task.ts';
import { table } from './table/task.ts';
import { text } from './text/task.ts';

/** Every task. The first is the default. */
export const tasks: readonly Task[] = [digits, images, table, text, classify, chat];
