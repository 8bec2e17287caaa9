import { MultiHeadAttention, PositionEmbedding, type LayersModel } from '@x/train';
import type { Tf } from '../../task.ts';

type Layer = InstanceType<Tf['layers']['Layer']>;
type Output = InstanceType<Tf['SymbolicTensor']>;

export interface TransformerSize {
  vocabulary: number;
  context: number;
  width: number;
  heads: number;
  blocks: number;
  dropout: number;
}

/** A causal transformer, with the norm before each branch, that gives logits for each next token. */
export function transformer(
  tf: Tf,
  { vocabulary, context, width, heads, blocks, dropout }: TransformerSize,
): LayersModel {
  const { layers } = tf;
  const through = (x: Output, stack: Layer[]): Output => stack.reduce((y, layer) => layer.apply(y) as Output, x);
  const residual = (x: Output, ...branch: Layer[]): Output => {
    const change = through(x, [layers.layerNormalization(), ...branch, layers.dropout({ rate: dropout })]);
    return layers.add().apply([x, change]) as Output;
  };

  const tokens = tf.input({ shape: [context] });
  let x = through(tokens, [
    layers.embedding({ inputDim: vocabulary, outputDim: width }),
    new PositionEmbedding({ maxLength: context }),
  ]);
  for (let block = 0; block < blocks; block++) {
    x = residual(x, new MultiHeadAttention({ numHeads: heads, causal: true }));
    x = residual(x, layers.dense({ units: 4 * width, activation: 'gelu' }), layers.dense({ units: width }));
  }
  const logits = through(x, [layers.layerNormalization(), layers.dense({ units: vocabulary })]);
  return tf.model({ inputs: tokens, outputs: logits });
}
