import { addLora, importOnnx, loadPretrained, type OnnxModel, type OnnxTensors, type Tensor } from '@x/train';
import type { EncodedText } from '@x/train/text';
import type { Recipe, Tf, TrainedModel } from '../../task.ts';

type Tokens = Record<keyof EncodedText, Tensor>;

/** What the heads' weights are called. */
export const HEAD = /^(head|classifier|pre_classifier|score)\b/;

export interface EncoderFlags {
  base: string;
  lora: number;
  loraMatch: string;
  dropout: number;
}

/** A Hugging Face model with its own kind of classifier. What is written has the adapters merged in. */
export async function onFolder(
  labels: readonly string[],
  flags: EncoderFlags,
): Promise<Pick<Recipe, 'model' | 'pretrained'>> {
  const model = await loadPretrained(flags.base, { labels, head: 'sequence-classification' });
  if (flags.lora === 0) return { model, pretrained: () => model };
  const adapted = addLora(model, {
    match: new RegExp(flags.loraMatch),
    rank: flags.lora,
    dropout: flags.dropout,
    alsoTrain: HEAD,
  });
  function pretrained(): typeof model {
    adapted.merge();
    return model;
  }
  return { model: adapted, pretrained };
}

/** An ONNX encoder, the mean of its outputs at the real tokens, and a dense layer. */
export async function onOnnx(
  tf: Tf,
  classes: number,
  flags: EncoderFlags,
): Promise<Pick<Recipe, 'model' | 'example' | 'finish'>> {
  const whole = await importOnnx<OnnxTensors>(flags.base);
  const encoder = whole.cut((whole.outputs.find(({ shape }) => shape?.length === 3) ?? whole.outputs[0]!).name);
  const example: Tokens = {
    input_ids: tf.ones([2, 8], 'int32'),
    attention_mask: tf.ones([2, 8], 'int32'),
    token_type_ids: tf.zeros([2, 8], 'int32'),
  };
  const names = encoder.inputs.map(({ name }) => name);
  const odd = names.find((name) => !(name in example) && name !== 'position_ids');
  if (odd)
    throw new Error(`${flags.base} takes "${odd}", which a tokenizer does not give. Use an encoder, such as a BERT.`);

  function embed(body: Pick<OnnxModel, 'forward'>, x: Tokens, training: boolean): Tensor {
    const positions = (): Tensor => tf.broadcastTo(tf.range(0, x.input_ids.shape[1]!, 1, 'int32'), x.input_ids.shape);
    const states = body.forward(
      Object.fromEntries(names.map((name) => [name, x[name as keyof Tokens] ?? positions()])),
      { training },
    );
    if (states.rank === 2) return states;
    const mask = tf.expandDims(tf.cast(x.attention_mask, 'float32'), 2);
    return tf.div(tf.sum(tf.mul(states, mask), 1), tf.maximum(tf.sum(mask, 1), 1));
  }
  const width = tf.tidy(() => embed(encoder, example, false).shape[1]!);
  const head = tf.sequential({
    layers: [tf.layers.dropout({ rate: flags.dropout, inputShape: [width] }), tf.layers.dense({ units: classes })],
  });
  const classifier = (body: Pick<OnnxModel, 'forward'> & TrainedModel): TrainedModel => ({
    variables: { encoder: body, head },
    forward: (x: Tokens, { training }: { training: boolean }) => head.apply(embed(body, x, training), { training }),
  });

  if (flags.lora === 0) return { model: classifier(encoder), example };
  const adapted = addLora<OnnxTensors>(encoder, { match: new RegExp(flags.loraMatch), rank: flags.lora });
  function finish(): TrainedModel {
    adapted.merge();
    return classifier(encoder);
  }
  return { model: classifier(adapted), example, finish };
}
