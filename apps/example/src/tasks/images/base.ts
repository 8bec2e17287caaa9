import { freeze, getRank, importOnnx, loadModel, namedVariables } from '@x/train';
import type { LayersModel, OnnxModel, OnnxTensors, Tensor } from '@x/train';
import { Option, type Command } from 'commander';
import { pattern } from '../../flags.ts';
import type { Recipe, Tf } from '../../task.ts';
import { pictureAdapter, PIXELS, type Pixels } from './pixels.ts';

type Wire = InstanceType<Tf['SymbolicTensor']>;

export interface BaseFlags {
  base?: string;
  pixels?: Pixels;
  cut?: string;
  unfreeze?: string;
}

export function addBaseFlags(command: Command): void {
  const pixels = new Option(
    '--pixels <scale>',
    'the scale that the base was trained on (default: a guess, which is printed)',
  );
  command
    .option('--base <file>', 'a pretrained model to put a new head on: .keras, .h5, model.json or .onnx')
    .addOption(pixels.choices(Object.keys(PIXELS)))
    .option('--cut <name>', "the base's last layer or value to use (default: the last before its classifier)")
    .option('--unfreeze <pattern>', "the base's weights to train too, at a tenth of the rate; . is all", pattern);
}

interface Problem {
  tf: Tf;
  dims: readonly number[];
  classes: number;
  flags: BaseFlags & { dropout: number };
}

/** Averages over the axes between the batch and the features, and classifies. */
function head({ tf, classes, flags }: Problem, shape: (number | null)[]): LayersModel {
  const { layers } = tf;
  const pooling = [[], [layers.globalAveragePooling1d({})], [layers.globalAveragePooling2d({})]][shape.length - 2]!;
  const classifier = [
    layers.dropout({ rate: flags.dropout }),
    layers.dense({ name: 'new_classifier', units: classes }),
  ];
  return tf.sequential({
    name: 'new_head',
    layers: [layers.inputLayer({ inputShape: shape.slice(1) }), ...pooling, ...classifier],
  });
}

/** Freezes a base, but for the weights that `--unfreeze` names, and says how it is used. */
function prepare({ flags, dims }: Problem, base: LayersModel | OnnxModel, adapter: LayersModel, choices: string): void {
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

  const scalesItself = whole.layers.slice(0, 3).some(has(/^(Rescaling|Normalization)$/));
  const byName = /^(resnet\d+|vgg\d+)$/.test(whole.name)
    ? 'caffe'
    : /^densenet/.test(whole.name)
      ? 'imagenet'
      : 'signed';
  const pixels = flags.pixels ?? (scalesItself || /^(convnext|efficientnet)/.test(whole.name) ? 'bytes' : byName);
  const adapter = pictureAdapter(tf, dims, shape.slice(1), pixels);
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
  const pixels = flags.pixels ?? 'imagenet';
  const adapter = pictureAdapter(tf, dims, isFirst ? [shape[2]!, shape[3]!, shape[1]!] : shape.slice(1), pixels);

  const classifier = whole.values.findLastIndex(({ operator }) => /^(Gemm|MatMul)$/.test(operator));
  const features = whole.values
    .slice(0, Math.max(0, classifier))
    .findLast(({ operator }) => /Pool|ReduceMean|Norm/.test(operator));
  const cut = flags.cut ?? (whole.outputs[0]!.shape?.length === 2 && features ? features : whole.outputs[0]!).name;
  const base = whole.cut(cut);
  prepare(problem, base, adapter, `--cut ${cut} --pixels ${pixels}`);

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

/** A pretrained model without its classifier, and a new head, whose weights have `new_classifier` in their names. */
export async function onBase(problem: Problem, file: string): Promise<Pick<Recipe, 'model' | 'example'>> {
  return file.endsWith('.onnx') ? onOnnx(problem, file) : { model: await onKeras(problem, file) };
}
