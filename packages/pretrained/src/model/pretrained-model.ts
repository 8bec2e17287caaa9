import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import type { ImageTransformOptions } from '@x/datamodule/images';
import type { LoraModel } from '@x/model-io';
import { Module, type Mode } from '@x/tfjs-backend';
import type { Architecture, Body, Head, HeadKind } from '../parts/architecture.ts';
import { labelsOf, type Json } from './config.ts';
import { checkedInputs, type PretrainedInputs } from './inputs.ts';
import { jsonIn } from './json.ts';
import { imageOptionsOf, toPixelValues } from './preprocessor.ts';

/** What a model is made of, and what came with it. */
export interface Parts {
  /** What `loadPretrained` was given, and the folder that it stands for. */
  source: string;
  folder: string;
  config: Json;
  architecture: Architecture;
  body: Body;
  headKind: HeadKind;
  /** With the kind `'none'`, this pools a sentence's tokens. */
  head: Head | undefined;
  /** The folder's other files, such as the tokenizer's, by their paths in it. */
  files: Map<string, Uint8Array>;
  newWeights: string[];
  /** Frees what else is kept for the model. */
  onDispose?: () => void;
}

const allParts = new WeakMap<object, Parts>();

/** A Hugging Face model, as `loadPretrained` gives it. */
export class PretrainedModel extends Module {
  /** The body and the head, under what their weights' names start with. */
  protected readonly '': object;

  constructor(parts: Parts) {
    super();
    const { architecture, body, headKind, head } = parts;
    this[''] = headKind === 'none' ? { '': { '': body }, pooling: head } : { [architecture.prefix]: body, '': head };
    allParts.set(this, parts);
  }

  /** The weights, by their published names. */
  override get variables(): Readonly<Record<string, tf.Variable>> {
    return super.variables as Record<string, tf.Variable>;
  }

  /** The folder that it came from, also if it was named on the hub. `loadTokenizer` takes it. */
  get folder(): string {
    return partsOf(this).folder;
  }

  /** The contents of `config.json`, with the head that the model has now. */
  get config(): Readonly<Record<string, unknown>> {
    return partsOf(this).config;
  }

  /** A classifier's classes, in the order of its logits. */
  get labels(): string[] | undefined {
    return partsOf(this).headKind.endsWith('classification') ? labelsOf(this.config) : undefined;
  }

  /** The ids that end a decoder's answer: the `eos_token_id` of `generation_config.json`, or else of the config. */
  get stopTokens(): number[] {
    const own = jsonIn(partsOf(this).files, 'generation_config.json')?.eos_token_id;
    return [own ?? this.config.eos_token_id ?? []].flat() as number[];
  }

  /** The names of the weights that the folder did not have, which start at random. */
  get newWeights(): readonly string[] {
    return partsOf(this).newWeights;
  }

  /** The matrices that `addLora` adapts by default: all those of the body's layers. */
  get loraMatch(): RegExp {
    return partsOf(this).architecture.lora;
  }

  /** What `preprocessor_config.json` asks for, as options of `imageTransform`. */
  get imageOptions(): ImageTransformOptions {
    return imageOptionsOf(partsOf(this));
  }

  /** Makes the model's input of one picture of bytes, `[height, width, channels]`, as `preprocessor_config.json` says. */
  preprocess(image: NdArray): { pixel_values: NdArray<Float32Array> } {
    return { pixel_values: toPixelValues(image, this.imageOptions) };
  }

  /** The logits. A model with no head gives its last hidden state or, if it pools, a vector for each text. */
  forward(x: PretrainedInputs, _?: Mode): tf.Tensor {
    const { architecture, body, head, config } = partsOf(this);
    const inputs = checkedInputs(x, architecture.takes, Number(config.num_channels ?? 3));
    const hidden = body.forward(inputs);
    return head ? head.forward(hidden, inputs) : hidden;
  }

  /** Frees the weights, and the caches of `generate`. */
  override dispose(): void {
    partsOf(this).onDispose?.();
    super.dispose();
  }
}

/** A model from `loadPretrained`, or what `addLora` or `loadAdapter` made of one. */
export type Pretrained = PretrainedModel | LoraModel<PretrainedInputs, tf.Tensor>;

export const partsOf = (model: PretrainedModel): Parts => allParts.get(model)!;

/** The model itself, and its adapters if it has any. */
export function unwrap(
  caller: string,
  given: Pretrained,
): { model: PretrainedModel; lora?: Exclude<Pretrained, PretrainedModel> } {
  if (given instanceof PretrainedModel) return { model: given };
  if (given?.base instanceof PretrainedModel) return { model: given.base, lora: given };
  throw new TypeError(`${caller} takes a model from loadPretrained, or what addLora or loadAdapter made of one.`);
}
