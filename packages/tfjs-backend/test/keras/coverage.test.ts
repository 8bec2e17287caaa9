import { stockLayers } from '@x/tfjs-patches/internal';
import { expect, test } from 'vitest';
import { useRuntime } from '../../src/index.ts';
import { OUR_LAYERS } from '../../src/layers/install-layers.ts';
import { make, recorded } from './cases.ts';

const { tf } = await useRuntime({ device: 'js' });

/** Classes and options that no recorded case can show, and why. */
const NO_CASE = {
  inputLayer: 'Every case has one.',
  randomWidth: 'Keras 3 has no such layer. A test below has it.',
  StochasticDepth: 'Keras 3 has no such layer. A test below has it.',
  convLstm2dCell: 'Keras 3 does not export it. The cases of convLstm2d run it.',
  activityRegularizer: 'One piece of code serves all classes, and cases of many have it.',
  dropoutFunc: 'It takes JavaScript.',
  implementation: 'It changes no result.',
  'convLstm2d.unroll': 'It is refused.',
  'rnn|simpleRNN|gru|lstm|convLstm2d.inputDim|inputLength': 'They only stand for inputShape.',
  'dense|embedding.inputDim|inputLength': 'They only stand for inputShape.',
  '.*Cell..*(Initializer|Regularizer|Constraint|[dD]ropout|unitForgetBias)':
    'The layer of the same kind hands them to this cell.',
};

/** Keras's options that a layer here does not take under that name. It refuses them. */
const NOT_TAKEN = {
  'lora_.*|quantization_config': 'They are for tools of Keras.',
  'use_cudnn|synchronized|flash_attention|sparse': 'They choose how Keras computes.',
  seed: 'Recurrent layers and attention draw from the seed of the run.',
  'negative_slope|output_shape': 'They are alpha and outputDim.',
  'renorm.*|rms_scaling|backward_layer|attention_axes|sliding_window|use_gate': 'These variants are not built.',
  'pad_to_aspect_ratio|fill_.*|antialias': 'Resizing neither pads nor smooths.',
};
const NOT_TAKEN_BY_OURS = /^(Group|Rms)Normalization\.(axis|center|scale|beta_.*|gamma_.*)$/;

const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

function optionsOfOurs(Class) {
  try {
    new Class({ unheardOf: 1 });
  } catch ({ message }) {
    return message
      .match(/Its options are (.*?),? ?name, trainable/)[1]
      .split(', ')
      .filter(Boolean);
  }
}

const taken = new Map([
  ...[...stockLayers.values()].map(({ factories, options }) => [factories[0], [...options]]),
  ...OUR_LAYERS.map((Class) => [Class.className, optionsOfOurs(Class)]),
]);

test('the table of stock layers has every function of tf.layers', () => {
  const listed = [...stockLayers.values()].flatMap(({ factories }) => factories);
  expect(
    Object.keys(tf.layers)
      .filter((name) => /^[a-z]/.test(name) && name !== 'input')
      .sort(),
  ).toEqual(listed.sort());
});

test('each class, and each of its options, has a case or a reason', () => {
  const used = new Set();
  JSON.stringify(recorded.cases, (_, value) => {
    for (const option of value?.make ? Object.keys(value) : []) used.add(`${value.make}.${option}`);
    return value;
  });
  const hasReason = (kind, option) =>
    Object.keys(NO_CASE).some((pattern) => {
      const [, kinds, options] = pattern.match(/^(\.\*Cell|[^.]+)\.(.+)$/) ?? [];
      return kinds
        ? new RegExp(`^(${kinds})$`).test(kind) && new RegExp(`^(${options})$`).test(option)
        : [kind, option].includes(pattern);
    });
  const missing = [...taken].flatMap(([kind, options]) =>
    ['make', ...options]
      .filter((option) => !used.has(`${kind}.${option}`) && !hasReason(kind, option))
      .map((option) => `${kind}.${option}`),
  );
  expect(missing, missing.join(' ')).toEqual([]);
});

test("each option of Keras's classes is taken, or has a reason", () => {
  const isShared = (option) => ['name', 'trainable', 'dtype', 'weights', 'activity_regularizer'].includes(option);
  const hasReason = (option) => Object.keys(NOT_TAKEN).some((pattern) => new RegExp(`^(${pattern})$`).test(option));
  const missing = recorded.classes.flatMap(({ make: kind, options }) =>
    options
      .filter((option) => !taken.get(kind).includes(camelCase(option)) && !isShared(option) && !hasReason(option))
      .map((option) => `${kind}.${option}`)
      .filter((name) => !NOT_TAKEN_BY_OURS.test(name)),
  );
  expect(missing, missing.join(' ')).toEqual([]);
});

test('an option that is not taken is not dropped in silence', () => {
  expect(() => make({ make: 'batchNormalization', renorm: true })).toThrow('has no option "renorm"');
  expect(() => make({ make: 'GroupNormalization', groups: 1, center: false })).toThrow('has no option "center"');
});

test('StochasticDepth drops whole rows or batches at its rate, keeps the mean, and acts only in training', () => {
  const rowsOf = (options, training) =>
    make({ make: 'StochasticDepth', rate: 0.75, ...options })
      .apply(tf.ones([2000, 2]), { training })
      .arraySync()
      .map(String);
  const rows = rowsOf({}, true);
  expect(new Set(rows)).toEqual(new Set(['0,0', '4,4']));
  expect(rows.filter((row) => row === '0,0').length / 2000).toBeCloseTo(0.75, 1);
  expect(new Set(rowsOf({ mode: 'batch', seed: 1 }, true)).size).toBe(1);
  expect(new Set(rowsOf({}, false))).toEqual(new Set(['1,1']));
});

test('randomWidth draws widths within its factor, and only in training', () => {
  const model = tf.sequential({ layers: [tf.layers.randomWidth({ factor: [-0.5, 1], inputShape: [2, 10, 1] })] });
  const widthOf = (training) => model.apply(tf.ones([1, 2, 10, 1]), { training }).shape[2];
  const widths = Array.from({ length: 60 }, () => widthOf(true));
  expect([Math.min(...widths) >= 5, Math.max(...widths) <= 20, new Set(widths).size > 10, widthOf(false)]).toEqual([
    true,
    true,
    true,
    10,
  ]);
  expect(model.outputShape).toEqual([null, 2, null, 1]);
});
