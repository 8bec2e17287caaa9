import { existsSync } from 'node:fs';
import { optimize, type Elements, type Executor, type Graph, type Program, type Stored, type Type } from '@x/graph';
import { checkOptionNames } from '@x/options';
import { createCompiler, type Compile } from './compiler.ts';
import { openDevice, type Device } from './pjrt/device.ts';
import { XlaProgram } from './program.ts';
import { hasLowering } from './stablehlo/module.ts';
import type { Precision } from './stablehlo/writer.ts';
import { StoredBuffer } from './stored.ts';

/** The options of an `XlaExecutor`. */
export interface XlaOptions {
  /** The file of a PJRT plug-in, as `findPlugin` gives it. */
  plugin: string;
  /** `bfloat16` rounds the factors of matrix products and convolutions. Default `float32`, which rounds nothing. */
  precision?: Precision;
  /** Where compiled programs are kept between runs, up to 2 GB. They are code, so let no one else write there. Default: nowhere. */
  cacheFolder?: string;
}

/** Runs graphs on the first device of an XLA plug-in. A run returns once its outputs are known, while its updates go on. */
export class XlaExecutor implements Executor {
  readonly precision: Precision;
  /** XLA's name for the kind of hardware, such as `cuda`. */
  readonly platform: string;
  /** The model of the GPU. */
  readonly deviceName: string;
  /** The versions of the plug-in's interface and of its platform. */
  readonly version: string;
  readonly #device: Device;
  readonly #compile: Compile;

  constructor(options: XlaOptions) {
    checkOptionNames('XlaExecutor', options, ['plugin', 'precision', 'cacheFolder']);
    const { plugin, precision = 'float32', cacheFolder } = options;
    if (precision !== 'float32' && precision !== 'bfloat16')
      throw new RangeError(`precision must be float32 or bfloat16, not ${precision}.`);
    if (!existsSync(plugin)) throw new Error(`XLA's plug-in ${plugin} does not exist.`);
    try {
      this.#device = openDevice(plugin);
    } catch (cause) {
      throw new Error(explainFailure(plugin, (cause as Error).message), { cause });
    }
    ({ platform: this.platform, name: this.deviceName, version: this.version } = this.#device);
    this.precision = precision;
    this.#compile = createCompiler(this.#device, plugin, cacheFolder);
  }

  store(type: Type, elements: Elements): Stored {
    return new StoredBuffer(this.#device, type, elements);
  }

  /** The graph after the passes, as it is written in StableHLO. */
  optimize(graph: Graph): Graph {
    return optimize(graph, hasLowering);
  }

  prepare(graph: Graph): Program {
    return new XlaProgram(this.optimize(graph), this.#device, this.#compile, this.precision);
  }

  /** The bytes of the device's memory that are in use, and how many may be. */
  memory(): { used: number; limit: number | undefined } {
    return this.#device.memory();
  }
}

function explainFailure(plugin: string, reason: string): string {
  if (/GLIBCXX|CXXABI/.test(reason))
    return `XLA's plug-in ${plugin} needs a newer C++ library than Node has loaded. If it is conda's, set LD_PRELOAD to its environment's lib/libstdc++.so.6.`;
  if (!/No visible GPU|CUDA_ERROR_NO_DEVICE/.test(reason)) return `XLA's plug-in ${plugin} does not start. ${reason}`;
  const visible = process.env.CUDA_VISIBLE_DEVICES;
  const hint = visible === undefined ? '' : ` CUDA_VISIBLE_DEVICES is '${visible}'.`;
  return `XLA's plug-in finds no GPU. It takes an NVIDIA GPU and its driver, which nvidia-smi would list.${hint}`;
}
