import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { replaced, replaceMembers } from '../base/replace-functions.ts';

const SEEDED = ['glorotUniform', 'glorotNormal', 'heNormal', 'heUniform', 'leCunNormal', 'leCunUniform'];

/** The options that stock tfjs reads, for each function that makes a part of a layer. */
const PART_OPTIONS = {
  initializers: {
    constant: 'value',
    randomUniform: 'minval maxval seed',
    randomNormal: 'mean stddev seed',
    truncatedNormal: 'mean stddev seed',
    identity: 'gain',
    orthogonal: 'gain seed',
    varianceScaling: 'scale mode distribution seed',
    ...Object.fromEntries(SEEDED.map((name) => [name, 'seed'])),
  },
  regularizers: { l1: 'l1', l2: 'l2', l1l2: 'l1 l2' },
  constraints: { maxNorm: 'maxValue axis', minMaxNorm: 'minValue maxValue axis rate', unitNorm: 'axis' },
};

/** Refuses the options that an initializer, a regularizer or a constraint would drop. */
export function refuseUnknownPartOptions(): void {
  for (const namespace of ['initializers', 'regularizers', 'constraints'] as const) {
    for (const [name, known] of Object.entries(PART_OPTIONS[namespace])) {
      const make = Reflect.get(replaced[namespace] ?? tf[namespace], name) as (options: unknown) => unknown;
      const checked = (options: unknown): unknown => {
        if (options != null) checkOptionsObject(name, options, known.split(' '));
        return make(options);
      };
      replaceMembers(namespace, { [name]: checked });
    }
  }
}
