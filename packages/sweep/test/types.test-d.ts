import { expectTypeOf, test } from 'vitest';
import { logUniform, sweep, type Trial } from '../src/index.ts';

const space = { lr: logUniform(1e-3, 1), optimizer: ['adam', 'sgd'] } as const;

test('the space types the parameters', async () => {
  type Params = { lr: number; optimizer: 'adam' | 'sgd' };
  expectTypeOf<Trial<typeof space>['params']>().toEqualTypeOf<Params>();
  const { best } = await sweep({ dir: 'a', trial: 'b', space, monitor: 'loss', maxEpochs: 1 });
  expectTypeOf(best.params).toEqualTypeOf<Params>();
});
