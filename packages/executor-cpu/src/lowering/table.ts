import { sizeOf, type OpName, type Type } from '@x/graph';
import { newView } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { attention } from './attention.ts';
import { pooling } from './channelwise.ts';
import { convolutions } from './convolution.ts';
import { indexing } from './indexing.ts';
import { layout } from './layout.ts';
import { isEmpty, type Lowering, type One, type Two } from './lowering.ts';
import { products } from './products.ts';
import { reductions } from './reduce.ts';
import { scan } from './scan.ts';

/** These ops have a lowering of their own. Elementwise ops need none, and are listed in `ELEMENTWISE`. */
export const lowerings: Partial<Record<OpName, Lowering>> = {
  ...layout,
  ...reductions,
  ...indexing,
  ...products,
  ...convolutions,
  ...pooling,
  ...attention,
  scan,

  crossEntropy: (p, [logits, labels]: Two, _, ...types) =>
    isEmpty(logits) ? undefined : p.schedule.crossEntropy(logits, labels, types),
  check: (_, [x]: Two) => x,
  randomBits({ schedule }, [key]: One, _, type: Type) {
    const [y, size] = [newView(type), sizeOf(type.shape)];
    schedule.add('RandomBits', { threads: schedule.threadsFor(size), size, key: schedule.dense(key), y });
    return inMemory('int32', y);
  },
  dropoutMask(p, [key, rate]: Two, _, type: Type) {
    if (sizeOf(rate.shape) !== 1) return undefined;
    const scalars = [...p.apply('unstack', [key], { axis: 0 }), inMemory('float32', p.schedule.view(rate))];
    return p.schedule.map('dropoutMask', scalars as Planned[], [type]);
  },
};
