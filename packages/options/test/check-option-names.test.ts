import { expect, test } from 'vitest';
import { checkOptionNames, checkOptionsObject } from '../src/index.ts';

test('names the owner, the option, the nearest name and all options', () => {
  expect(() => checkOptionNames('Adam', { lr: 1, epsilon: 1 }, ['lr', 'eps'])).toThrow(
    new TypeError('Adam has no option "epsilon". Did you mean "eps"? Its options are lr, eps.'),
  );
});

test.each([
  ['learningRate', 'lr'],
  ['learning_rate', 'lr'],
  ['saveDir', 'dir'],
  ['batch_size', 'batchSize'],
  ['T_max', 'tMax'],
  ['shufle', 'shuffle'],
  ['sede', 'seed'],
  ['isCausal', 'causal'],
  ['epochs', 'maxEpochs'],
  ['keep', 'keepLast'],
])('%s suggests %s', (given, meant) => {
  const known = 'lr dir batchSize tMax shuffle seed causal epochLength maxEpochs keepLast'.split(' ');
  expect(() => checkOptionNames('It', { [given]: 1 }, known)).toThrow(`Did you mean "${meant}"?`);
});

test('pairs of names work in both directions', () => {
  expect(() => checkOptionNames('It', { lr: 1 }, ['learningRate'])).toThrow('Did you mean "learningRate"?');
  expect(() => checkOptionNames('It', { dir: 1 }, ['saveDir'])).toThrow('Did you mean "saveDir"?');
});

test.each(['colour', 'x', '', 'constructor'])('suggests nothing for "%s"', (name) => {
  expect(() => checkOptionNames('It', { [name]: 1 }, ['lr', 'seed'])).toThrow(
    new TypeError(`It has no option "${name}". Its options are lr, seed.`),
  );
});

test('lets an unknown option through only if it is undefined', () => {
  expect(() => checkOptionNames('It', { lr: 1, other: undefined }, ['lr'])).not.toThrow();
  expect(() => checkOptionNames('It', { other: null }, [])).toThrow('It has no option "other". It has no options.');
});

test('checkOptionsObject also refuses what is no object', () => {
  expect(() => checkOptionsObject('run()', 10, ['maxEpochs'])).toThrow('takes an object of options, but got a number');
  expect(() => checkOptionsObject('run()', null, ['maxEpochs'])).toThrow('but got null');
  expect(() => checkOptionsObject('run()', { epochs: 1 }, ['maxEpochs'])).toThrow('no option "epochs"');
});
