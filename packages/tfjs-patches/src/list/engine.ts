import { engine } from '../base/engine.ts';
import { replaceFunctions } from '../base/replace-functions.ts';
import { registerGraphOp } from '../graph-ops/graph-op.ts';
import { seededOps } from '../random/seeded-ops.ts';
import { customGrad } from '../tape/custom-grad.ts';
import { installTape } from '../tape/install-tape.ts';
import { dispose, tidy } from '../tape/scopes.ts';
import type { Patch } from './patch.ts';

export const enginePatches: Patch[] = [
  {
    name: 'gradient-tape',
    changes:
      'Second derivatives are whole. No gradient passes through a comparison or a cast to `int32`. A function that throws under `tf.grad` leaves no tensor behind.',
    why: "Stock drops terms wherever a gradient uses its op's output (`tanh`, `sigmoid`, `exp`, `softmax`), throws on a comparison, passes gradients through integers, and leaks.",
    install: installTape,
  },
  {
    name: 'custom-gradients',
    changes: '`tf.customGrad` works at every order.',
    why: 'Stock takes the tensors that it saved for constants in a second derivative.',
    install: () => Object.assign(engine(), { customGrad }),
  },
  {
    name: 'tidy',
    changes: '`tf.tidy` and `tf.dispose` look inside Maps and Sets. `tf.tidy` refuses an async function.',
    why: 'Stock frees the tensors that are returned in a Map. In an async function it frees at the first `await`, and leaks the rest.',
    install() {
      Object.assign(engine(), { tidy });
      replaceFunctions({ dispose });
    },
  },
  {
    name: 'graph-ops',
    changes: 'Adds the kernel `GraphOp`, which runs any op of `@x/graph`.',
    why: 'Normalization, attention and recurrent layers run as one op through it.',
    install: registerGraphOp,
  },
  {
    name: 'random-ops',
    changes:
      "Random ops and initializers draw from the run's seed. Dropout with a `seed` draws a fresh, repeatable mask at each step.",
    why: 'Stock has no global seed, takes the seed 0 for none, and keeps one mask for ever in a seeded dropout.',
    install: () => replaceFunctions(seededOps),
  },
];
