import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findPretrained, freeze, getRank, importOnnx, loadModel, loadPretrained, namedVariables } from '@x/train';
import type { LayersModel, OnnxModel, OnnxTensors, PretrainedModel, Tensor } from '@x/train';
import { Option, type Command } from 'commander';
import { pattern } from '../../flags.ts';
import type { Recipe, Tf } from '../../task.ts';
import { isFile } from '../base.ts';
import {
  askForPixels,
  pictureAdapter,
  PIXELS,
  scaleBeside,
  scaleOf,
  sideIn,
  takesBytes,
  type Pixels,
} from './pixels.ts';

type Wire = InstanceType<Tf['SymbolicTensor']>;

export interface BaseFlags {
  base?: string;
  pixels?: Pixels;
  cut?: string;
  unfreeze?: string;
}

export function addBaseFlags(command: Command): void {
  const pixels = new Option('--pixels <scale>', 'the scale that the base was trained on (default: what its files say)');
  command
    .option(
      '--base <model>',
      'a pretrained model to put a new head on: a Hugging Face folder or name, .keras, .h5, model.json or .onnx',
    )
    .addOption(pixels.choices(Object.keys(PIXELS)))
    .option('--cut <name>', "the base's last layer or value to use (default: the last before its classifier)")
    .option('--unfreeze <pattern>', "the base's weights to train too, at a tenth of the rate; . is all", pattern)
    .hook('preAction', suitDefaultsToBase);
}

const isHuggingFace = (base: string): boolean => !isFile(base) && !existsSync(join(base, 'model.json'));

/** A Hugging Face model says what size its pictures have, and has its own dropout. */
async function suitDefaultsToBase(command: Command): Promise<void> {
  const { base } = command.opts<BaseFlags>();
  if (base === undefined || !isHuggingFace(base)) return;
  for (const [name, value] of Object.entries({ imageSize: sideIn(await findPretrained(base)), dropout: 0 })) {
    if (value !== undefined && command.getOptionValueSource(name) === 'default')
      command.setOptionValueWithSource(name, value, 'default');
  }
}

interface Problem {
  tf: Tf;
  dims: readonly number[];
  classes: readonly string[];
  flags: BaseFlags & { dropout: number };
}

/** Averages over the axes between the batch and the features, and classifies. */
function head({ tf, classes, flags }: Problem, shape: (number | null)[]): LayersModel {
  const { layers } = tf;
  const pooling = [[], [layers.globalAveragePooling1d({})], [layers.globalAveragePooling2d({})]][shape.length - 2]!;
  const classifier = [
    layers.dropout({ rate: flags.dropout }),
    layers.dense({ name: 'new_classifier', units: classes.length }),
  ];
  return tf.sequential({
    name: 'new_head',
    layers: [layers.inputLayer({ inputShape: shape.slice(1) }), ...pooling, ...classifier],
  });
}

/** Freezes a base, but for the weights that `--unfreeze` names, and says how it is used. */
function prepare(
  { flags, dims }: Problem,
  base: LayersModel | OnnxModel | PretrainedModel,
  adapter: LayersModel,
  choices: string,
): void {
  const trainable = [...namedVariables(base)].filter(([, variable]) => variable.trainable);
  const chosen = trainable.filter(([name]) => flags.unfreeze !== undefined && new RegExp(flags.unfreeze).test(name));
  if (flags.unfreeze !== undefined && chosen.length === 0) {
    throw new Error(
      `--unfreeze fits none of the base's weights. The last are ${trainable
        .slice(-4)
        .map(([name]) => name)
        .join(', ')}.`,
    );
  }
  // Batch norm then keeps its statistics, which a few small batches would spoil.
  if (!('forward' in base)) freeze(base);
  for (const entry of trainable) entry[1].trainable = chosen.includes(entry);
  if (getRank() > 0) return;
  console.log(`Base: ${choices}. Training ${chosen.length} of its ${trainable.length} weights.`);
  const side = adapter.outputs[0]!.shape[1]!;
  if (side > dims[0]!)
    console.log(
      `The pictures are enlarged from ${dims[0]} to ${side} pixels. With larger files, add --image-size ${side}.`,
    );
}

async function onKeras(problem: Problem, file: string): Promise<LayersModel> {
  const { tf, dims, flags } = problem;
  const whole = await loadModel(file);
  const shape = whole.inputs[0]!.shape;
  if (whole.inputs.length > 1 || shape.length !== 4) throw new Error(`${file} does not take one batch of pictures.`);
  const has = (kind: RegExp) => (layer: LayersModel['layers'][number]) => kind.test(layer.getClassName());
  const isFlat = whole.outputs[0]!.shape.length === 2;
  const last = flags.cut
    ? whole.getLayer(flags.cut)
    : (isFlat && whole.layers.findLast(has(/^Global|^Flatten/))) || whole.layers.at(-1)!;
  const base = tf.model({
    name: 'base',
    inputs: whole.inputs,
    outputs: last.getOutputAt(last.inboundNodes.length - 1) as Wire,
  });

  const pixels = flags.pixels ?? (takesBytes(whole) ? 'bytes' : askForPixels(file));
  const adapter = pictureAdapter(tf, dims, shape.slice(1), PIXELS[pixels]);
  prepare(problem, base, adapter, `--cut ${last.name} --pixels ${pixels}`);
  const input = tf.input({ name: 'pictures', shape: [...dims] });
  const features = base.apply(adapter.apply(input)) as Wire;
  return tf.model({ inputs: input, outputs: head(problem, features.shape).apply(features) as Wire });
}

async function onOnnx(problem: Problem, file: string): Promise<Pick<Recipe, 'model' | 'example'>> {
  const { tf, dims, flags } = problem;
  const whole = await importOnnx<OnnxTensors>(file);
  const shape = whole.inputs[0]?.shape?.map((size) => (typeof size === 'number' ? size : null));
  if (whole.inputs.length > 1 || shape?.length !== 4) throw new Error(`${file} does not take one batch of pictures.`);
  const isFirst = shape[1] === 1 || shape[1] === 3;
  const scale = flags.pixels ? PIXELS[flags.pixels] : (scaleBeside(file) ?? askForPixels(file));
  const adapter = pictureAdapter(tf, dims, isFirst ? [shape[2]!, shape[3]!, shape[1]!] : shape.slice(1), scale);

  const classifier = whole.values.findLastIndex(({ operator }) => /^(Gemm|MatMul)$/.test(operator));
  const features = whole.values
    .slice(0, Math.max(0, classifier))
    .findLast(({ operator }) => /Pool|ReduceMean|Norm/.test(operator));
  const cut = flags.cut ?? (whole.outputs[0]!.shape?.length === 2 && features ? features : whole.outputs[0]!).name;
  const base = whole.cut(cut);
  prepare(problem, base, adapter, `--cut ${cut}, pixels ${flags.pixels ?? 'as in preprocessor_config.json'}`);

  function featuresOf(x: Tensor): Tensor {
    const pictures = adapter.apply(x) as Tensor;
    const y = base.forward(isFirst ? tf.transpose(pictures, [0, 3, 1, 2]) : pictures);
    return isFirst && y.rank === 4 ? tf.transpose(y, [0, 2, 3, 1]) : y;
  }
  const example = tf.zeros([2, ...dims]);
  const top = head(
    problem,
    tf.tidy(() => featuresOf(example).shape),
  );
  const forward = (x: Tensor, { training }: { training: boolean }): Tensor =>
    top.apply(featuresOf(x), { training }) as Tensor;
  return { model: { variables: { adapter, base, head: top }, forward }, example };
}

/** A Hugging Face classifier that takes the loader's pictures. */
export function withAdapter(
  tf: Tf,
  dims: readonly number[],
  base: PretrainedModel,
  pixels?: Pixels,
): { adapter: LayersModel; forward(x: Tensor): Tensor } {
  const side = sideIn(base.folder) ?? null;
  const size = base.config.model_type === 'vit' ? [base.config.image_size ?? 224].flat() : [side];
  const wanted = [size[0], size.at(-1), base.config.num_channels ?? 3] as (number | null)[];
  const adapter = pictureAdapter(tf, dims, wanted, pixels ? PIXELS[pixels] : scaleOf(base.imageOptions));
  return { adapter, forward: (x) => base.forward(tf.transpose(adapter.apply(x) as Tensor, [0, 3, 1, 2])) };
}

async function onFolder(problem: Problem, source: string): Promise<Pick<Recipe, 'model' | 'pretrained'>> {
  const { tf, dims, classes, flags } = problem;
  if (flags.cut !== undefined || flags.dropout > 0)
    throw new Error('A Hugging Face model has its own head and dropout. Leave out --cut and --dropout.');
  const base = await loadPretrained(source, { labels: classes });
  if (flags.pixels && existsSync(join(base.folder, 'preprocessor_config.json')))
    throw new Error(`${source} says how its pixels are scaled. Leave out --pixels.`);
  const { adapter, forward } = withAdapter(tf, dims, base, flags.pixels);
  const head = Object.entries(base.variables).filter(([name]) => name.startsWith('classifier.'));
  for (const [, weight] of head) weight.trainable = false;
  prepare(problem, base, adapter, `pixels ${flags.pixels ?? 'as in preprocessor_config.json'}`);
  for (const [, weight] of head) weight.trainable = true;
  return {
    model: { variables: { adapter, new_classifier: Object.fromEntries(head), base }, forward },
    pretrained: () => base,
  };
}

/** A pretrained model without its classifier, and a new head, whose weights have `new_classifier` in their names. */
export async function onBase(
  problem: Problem,
  base: string,
): Promise<Pick<Recipe, 'model' | 'example' | 'pretrained'>> {
  if (base.endsWith('.onnx')) return onOnnx(problem, base);
  return isHuggingFace(base) ? onFolder(problem, base) : { model: await onKeras(problem, base) };
}
