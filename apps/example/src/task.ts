import type { DataModule, MetricsByName, Runtime, SupervisedBatch, SupervisedTrainerOptions } from '@x/train';
import type { LayersModel, OnnxModel, Pretrained, SharedTrainerOptions, Trainer, TrainOutput } from '@x/train';
import type { Command } from 'commander';
import type { RunFlags } from './flags.ts';

export type Tf = Runtime['tf'];

/** What a task builds from. `data` is set up for fitting. */
export interface TaskContext<Data, Flags> {
  tf: Tf;
  data: Data;
  flags: RunFlags & Flags;
}

export type TrainedModel = SupervisedTrainerOptions['model'];

/** The Trainer options that are the task's to choose, and what the run's folder needs. */
export type Recipe = Pick<SupervisedTrainerOptions, 'optimizer' | 'loss' | 'clipNorm'> &
  Pick<
    SharedTrainerOptions<SupervisedBatch, TrainOutput, MetricsByName>,
    'metrics' | 'classNames' | 'schedule' | 'scheduleBy'
  > & {
    model: TrainedModel;
    /** Whether checkpoints leave out the frozen weights, which come from a file. */
    omitFrozen?: boolean;
    /** The `x` of a batch. A model that is no layers model needs it, to be written as ONNX. */
    example?: unknown;
    /** Gives the model to write in the place of `model`, once it has been tested. */
    finish?(): TrainedModel;
    /** A Hugging Face model or adapter, which is written in its own format, in the place of `model`. */
    pretrained?(): Pretrained;
    /** Adds the task's own handlers. */
    prepare?(trainer: Trainer): void;
    /** Files to copy into the run's folder, by their names there. */
    files?: Record<string, string>;
  };

/** What a `predict` command gets of a finished run. */
export interface FinishedRun {
  tf: Tf;
  dir: string;
  /** With the final weights. It is read from `model.onnx` if the run's was no layers model and none of Hugging Face's. */
  model: LayersModel | OnnxModel | Pretrained;
  /** The flags that the run was trained with. */
  settings: Record<string, unknown>;
  /** What the DataModule's `stateDict()` gave, such as fitted scaling or class names. */
  dataState: object;
}

/** One thing that the example can train. `Flags` are those that `addFlags` adds. */
export interface Task<Data extends DataModule = DataModule, Flags = unknown> {
  /** The word on the command line. */
  name: string;
  description: string;
  /** A DataModule class. Its options become flags, and should include `batchSize` and `seed`. */
  Data: (new (init: never) => Data) & Pick<typeof DataModule, 'addArgs' | 'fromArgs'>;
  defaults: Pick<RunFlags, 'epochs' | 'lr' | 'dropout'>;
  /** Adds flags that are not about the data. */
  addFlags?(command: Command): void;
  /** The task's flags, in camelCase, that do not change the weights and so may differ on `--resume`. */
  freeFlags?: readonly string[];
  build(context: TaskContext<Data, Flags>): Recipe | Promise<Recipe>;
  /** Runs on rank zero, once the run's files are written. */
  afterTraining?(context: TaskContext<Data, Flags> & { model: TrainedModel; out: string }): void | Promise<void>;
  /** The command `NAME predict --run DIR`. `command.opts()` has the flags that `addFlags` added. */
  predict?: {
    description: string;
    addFlags(command: Command): void;
    run(run: FinishedRun, command: Command): Promise<void>;
  };
}
