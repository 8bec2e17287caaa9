import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { stockClass, wrap, wrapFromConfig } from '../base/patch.ts';
import { wrapFactory } from '../base/replace-functions.ts';
import { stockLayers } from './stock-layers.ts';

export type Options = Record<string, unknown>;
type Layer = tf.layers.Layer;

/** What every layer takes. */
export const SHARED_OPTIONS = 'name trainable inputShape batchInputShape batchSize dtype inputDType weights'.split(' ');

/**
 * Steps in wherever a layer of a stock class is made, in `tf.layers` or from a file. A constructor itself cannot be
 * replaced. `make` gets a copy of the options, since some constructors write to them.
 */
export function amend<Made extends Layer>(
  className: string,
  around: (options: Options, make: (options: Options) => Made, isLoading: boolean) => Made,
): void {
  for (const name of stockLayers.get(className)!.factories) {
    wrapFactory<Made>('layers', name, (options, make) => around(options, make, false));
  }
  wrapFromConfig<Made>(className, (config, make) => around({ ...config }, make, true));
}

/** Lets a stock class take more options. Each becomes a field, and is saved unless it has its default. */
export function addOptions<Made extends Layer>(
  className: string,
  defaults: Options,
  check?: (layer: Made) => void,
): void {
  const names = Object.keys(defaults);
  takeOptions(className, ...names);
  amend<Made>(className, (options, make) => {
    const layer = make(Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name))));
    for (const name of names) Object.assign(layer, { [name]: options[name] ?? defaults[name] });
    check?.(layer);
    return layer;
  });
  saveFields(className, defaults);
}

/** Notes that a patch honours these options. */
export function takeOptions(className: string, ...names: string[]): void {
  for (const name of names) stockLayers.get(className)!.options.add(name);
}

/** Adds to a class's configuration those of these fields that differ from their defaults. */
export function saveFields(className: string, defaults: Options): void {
  wrap(
    stockClass<Layer & Options>(className).prototype,
    'getConfig',
    (stock) =>
      function () {
        const config: Options = stock.call(this);
        for (const [name, usual] of Object.entries(defaults)) {
          const value = this[name] ?? usual;
          if (value !== usual) config[name] = value instanceof tf.serialization.Serializable ? described(value) : value;
        }
        return config as tf.serialization.ConfigDict;
      },
  );
}

export function described(part: tf.serialization.Serializable): tf.serialization.ConfigDict {
  return { className: part.getClassName(), config: part.getConfig() };
}

/** The object that a name or a description stands for. tfjs keeps its parsers private, but a dense layer calls them. */
export function parsed(kind: 'Initializer' | 'Regularizer' | 'Constraint', given: unknown): unknown {
  const Dense = stockClass('Dense') as unknown as new (options: Options) => Options;
  return new Dense({ name: 'parser', units: 1, [`kernel${kind}`]: given })[`kernel${kind}`];
}

/** Throws unless an option's value is one of those allowed. */
export function requireOneOf(layer: Layer, option: string, allowed: readonly unknown[]): void {
  const value = (layer as unknown as Options)[option];
  if (allowed.includes(value)) return;
  throw new RangeError(`Layer ${layer.name}: ${option} must be one of ${allowed.join(', ')}, not ${value}.`);
}

/** Refuses the options that nothing reads. Install it after every patch that adds one. */
export function refuseUnknownOptions(): void {
  for (const [className, { factories, options: own }] of stockLayers) {
    amend(className, (options, make, isLoading) => {
      // A configuration holds null for what was never set.
      const given = Object.entries(options).filter(([, value]) => value !== null);
      if (!isLoading) checkOptionNames(factories[0]!, Object.fromEntries(given), [...own, ...SHARED_OPTIONS]);
      return make(options);
    });
  }
}
