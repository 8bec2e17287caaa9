import type { Command } from 'commander';
import { checkOptionNames } from '@x/options';
import { show } from '@x/options/values';
import { readArgs, withFlags } from '#platform/module/flags';
import type { Transform } from '../datasets/transform.ts';
import type { Args } from './flags.ts';
import { HookTracker } from './hook-tracker.ts';
import { interceptMethods, type Interceptor } from './intercept-methods.ts';
import { onRankZero } from './on-rank-zero.ts';
import {
  checkSchema,
  resolveOptions,
  type OptionInputs,
  type OptionSchema,
  type OptionValues,
} from './option-schema.ts';

/** What `setup` prepares for: training with validation, or testing. */
export type Stage = 'fit' | 'test';

/** What a dataloader hook returns: a DataLoader, or anything else that yields batches. */
export type Batches<Batch = unknown> = Iterable<Batch> | AsyncIterable<Batch>;

/** What every DataModule's constructor takes, besides its own options. */
export interface DataModuleInit {
  /** A transform for `trainDataloader` to apply. */
  trainTransforms?: Transform<never, unknown>;
  /** A transform for `valDataloader` to apply. */
  valTransforms?: Transform<never, unknown>;
  /** A transform for `testDataloader` to apply. */
  testTransforms?: Transform<never, unknown>;
  /** The shape of one sample. */
  dims?: readonly number[];
}

/** The class that `withOptions` returns. */
export interface DataModuleClass<Instance, Init> extends Omit<typeof DataModule, 'prototype'> {
  new (...init: Partial<Init> extends Init ? [init?: Init] : [init: Init]): Instance;
}

type AnyClass = new (init: never) => DataModule;
type InitOf<Class extends AnyClass> = NonNullable<ConstructorParameters<Class>[0]>;
type InstanceOf<Class extends AnyClass> = Class extends new (init: never) => infer Instance ? Instance : never;

const initKeys = ['trainTransforms', 'valTransforms', 'testTransforms', 'dims'];
const stages: readonly Stage[] = ['fit', 'test'];

// Not a private field: the instance that users hold is a proxy, which the base class's fields are not on.
const trackers = new WeakMap<object, HookTracker<Stage | 'prepareData'>>();

const trackPrepareData: Interceptor = (self, body, args) =>
  trackers.get(self)!.run(['prepareData'], () => onRankZero(() => body(...args)));

const trackSetup: Interceptor = (self, body, [stage, ...rest]) => {
  if (stage != null && !stages.includes(stage as Stage)) {
    throw new RangeError(`Unknown stage ${show(stage)}. Pass 'fit', 'test', or nothing for both.`);
  }
  const asked = stage == null ? stages : [stage as Stage];
  return trackers.get(self)!.run(asked, (left) => body(left.length === 1 ? left[0] : undefined, ...rest));
};

const interceptors = new Map([
  ['prepareData', trackPrepareData],
  ['setup', trackSetup],
]);

/** One data set's download, splits, transforms and loaders, with options that double as command-line flags. */
export class DataModule {
  /** The options that this class takes. */
  static readonly schema: OptionSchema = {};

  /** A subclass that takes these options, besides those of this class. */
  static withOptions<Class extends AnyClass, const Schema extends OptionSchema>(
    this: Class,
    schema: Schema,
  ): DataModuleClass<
    InstanceOf<Class> & { readonly options: OptionValues<Schema> },
    InitOf<Class> & OptionInputs<Schema>
  > {
    checkSchema(schema, initKeys);
    const Base = this as unknown as typeof DataModule;
    class Subclass extends Base {
      static override readonly schema = { ...Base.schema, ...schema };
    }
    return Object.defineProperty(Subclass, 'name', { value: Base.name }) as never;
  }

  /** Adds a flag for each option to `command`, or to a new one. A flag that the command already has is left alone. */
  static addArgs<Parser extends Pick<Command, 'opts'> = Command>(command?: Parser): Parser {
    return withFlags(this.schema, command as Command | undefined) as unknown as Parser;
  }

  /** An instance with options from `args`, by default the command line. It may hold other flags too. `overrides` win. */
  static fromArgs<Class extends AnyClass>(
    this: Class,
    args?: Args,
    overrides?: Partial<InitOf<Class>>,
  ): InstanceOf<Class> {
    const Module = this as unknown as typeof DataModule;
    const given = Object.entries(overrides ?? {}).filter(([, value]) => value !== undefined);
    return new Module({ ...readArgs(Module.schema, args), ...Object.fromEntries(given) }) as InstanceOf<Class>;
  }

  /** The data set's name: by default, that of the class. */
  name: string = this.constructor.name;
  /** The value of each option in the schema. */
  readonly options: object;
  trainTransforms: DataModuleInit['trainTransforms'];
  valTransforms: DataModuleInit['valTransforms'];
  testTransforms: DataModuleInit['testTransforms'];
  /** The shape of one sample. */
  dims: readonly number[];
  /** The trainer that is using this module, if it has said so. */
  trainer: unknown = null;

  constructor(init: DataModuleInit = {}) {
    const { schema, name } = new.target;
    checkOptionNames(name, init, [...Object.keys(schema), ...initKeys]);
    this.options = resolveOptions(schema, { ...init });
    this.trainTransforms = init.trainTransforms;
    this.valTransforms = init.valTransforms;
    this.testTransforms = init.testTransforms;
    this.dims = init.dims ?? [];
    const self = interceptMethods(this, interceptors);
    trackers.set(self, new HookTracker());
    return self;
  }

  /** Whether `prepareData` has succeeded. */
  get hasPreparedData(): boolean {
    return trackers.get(this)?.isDone('prepareData') ?? false;
  }

  /** Whether `setup('fit')` or `setup()` has succeeded. */
  get hasSetupFit(): boolean {
    return trackers.get(this)?.isDone('fit') ?? false;
  }

  /** Whether `setup('test')` or `setup()` has succeeded. */
  get hasSetupTest(): boolean {
    return trackers.get(this)?.isDone('test') ?? false;
  }

  /** `dims`, or one entry of it. A negative `dim` counts from the end. */
  size(): readonly number[];
  size(dim: number): number;
  size(dim?: number): readonly number[] | number {
    if (dim === undefined) return this.dims;
    const size = Number.isInteger(dim) ? this.dims.at(dim) : undefined;
    if (size === undefined) throw new RangeError(`${this.name} has no dimension ${dim}: dims is ${show(this.dims)}.`);
    return size;
  }

  /** Downloads or writes files. Runs once, on rank zero only, so it must not set fields. */
  prepareData(): void | Promise<void> {}

  /** Reads and splits the data. Runs once for each stage, on every rank. No stage means both. */
  setup(_stage?: Stage): void | Promise<void> {}

  /** The training batches. */
  trainDataloader(): Batches {
    throw new Error(`${this.name} has no training data. Override trainDataloader().`);
  }

  /** The validation batches: one loader, several, or none. */
  valDataloader(): Batches | readonly Batches[] | undefined {
    return undefined;
  }

  /** The test batches: one loader, several, or none. */
  testDataloader(): Batches | readonly Batches[] | undefined {
    return undefined;
  }

  /** Turns a batch into what the step takes. By default it stays as it is. */
  transferBatchToDevice(batch: unknown, _device?: string): unknown {
    return batch;
  }

  /** What a checkpoint keeps of this module, such as fitted scaling. */
  stateDict(): object {
    return {};
  }

  /** Takes back what `stateDict` gave. */
  loadStateDict(_dict: object): void {}
}
