import * as tf from '@tensorflow/tfjs';

/** A stock class, typed with the private parts that a repair uses. tfjs exports few of them, but registers all. */
export function stockClass<Instance>(className: string): { prototype: Instance } {
  return tf.serialization.SerializationMap.getMap().classNameMap[className]![0] as unknown as { prototype: Instance };
}

type Method<Target, Key extends keyof Target> = Target[Key] extends (...args: infer Args) => infer Result
  ? (this: Target, ...args: Args) => Result
  : never;

/** Replaces a method with one that is made from the stock one. */
export function wrap<Target, Key extends keyof Target>(
  target: Target,
  key: Key,
  replace: (stock: Method<Target, Key>) => Method<Target, Key>,
): void {
  target[key] = replace(target[key] as Method<Target, Key>) as Target[Key];
}

/** A view of `target` with some fields changed, to run a stock method on. */
export function viewOf<Target extends object>(target: Target, changes: object): Target {
  return Object.create(target, Object.getOwnPropertyDescriptors(changes)) as Target;
}

type Config = Record<string, unknown>;

/** Steps in where an object of a registered class is made from its configuration. */
export function wrapFromConfig<Made>(
  className: string,
  around: (config: Config, make: (config: Config) => Made, ...rest: never[]) => Made,
): void {
  const { classNameMap } = tf.serialization.SerializationMap.getMap();
  const [Class, stock] = classNameMap[className] as unknown as [unknown, (...args: unknown[]) => Made];
  const fromConfig = (Wanted: unknown, config: Config, ...rest: never[]): Made =>
    around(config, (given) => stock(Wanted, given, ...rest), ...rest);
  Object.assign(classNameMap, { [className]: [Class, fromConfig] });
}
