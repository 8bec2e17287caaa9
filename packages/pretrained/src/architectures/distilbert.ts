// "DistilBERT, a distilled version of BERT", Sanh et al.
import * as tf from '@tensorflow/tfjs';
import { attention, Dropout, Embedding, LayerNorm, Linear, Module } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture, type TextInputs } from '../parts/architecture.ts';
import { Classifier, toVocabulary } from '../parts/heads.ts';
import {
  checkLength,
  firstToken,
  headWidth,
  indices,
  joinHeads,
  onlyFirst,
  repeat,
  splitHeads,
  through,
} from '../parts/sequence.ts';

const DEFAULTS = {
  vocab_size: 30522,
  max_position_embeddings: 512,
  n_layers: 6,
  n_heads: 12,
  dim: 768,
  hidden_dim: 3072,
  dropout: 0.1,
  attention_dropout: 0.1,
  seq_classif_dropout: 0.2,
  activation: 'gelu',
  pad_token_id: 0 as number | null,
  tie_word_embeddings: true,
};
type Config = typeof DEFAULTS;

const layerNorm = ({ dim }: Config): LayerNorm => new LayerNorm(dim, { epsilon: 1e-12 });

class Layer extends Module {
  readonly attention: Record<'q_lin' | 'k_lin' | 'v_lin' | 'out_lin', Linear>;
  readonly sa_layer_norm: LayerNorm;
  readonly ffn: Record<'lin1' | 'lin2', Linear>;
  readonly output_layer_norm: LayerNorm;
  readonly dropout: Dropout;
  readonly #config: Config;
  readonly #givesOnlyFirst: boolean;

  constructor(config: Config, givesOnlyFirst: boolean) {
    super();
    this.#givesOnlyFirst = givesOnlyFirst;
    const { dim, hidden_dim, n_heads } = (this.#config = config);
    headWidth(dim, n_heads);
    const square = (): Linear => new Linear(dim, dim);
    this.attention = { q_lin: square(), k_lin: square(), v_lin: square(), out_lin: square() };
    this.sa_layer_norm = layerNorm(config);
    this.ffn = { lin1: new Linear(dim, hidden_dim), lin2: new Linear(hidden_dim, dim) };
    this.output_layer_norm = layerNorm(config);
    this.dropout = new Dropout(config.dropout);
  }

  forward(x: tf.Tensor, mask: tf.Tensor | undefined): tf.Tensor {
    const { q_lin, k_lin, v_lin, out_lin } = this.attention;
    const asking = this.#givesOnlyFirst ? onlyFirst(x) : x;
    const projected = [q_lin.forward(asking), k_lin.forward(x), v_lin.forward(x)];
    const [q, k, v] = projected.map((part) => splitHeads(part, this.#config.n_heads));
    const heads = attention(q!, k!, v!, { mask, dropout: this.training ? this.#config.attention_dropout : 0 });
    const attended = this.sa_layer_norm.forward(tf.add(out_lin.forward(joinHeads(heads)), asking));
    const inner = activation(this.#config.activation)(this.ffn.lin1.forward(attended));
    return this.output_layer_norm.forward(tf.add(this.dropout.forward(this.ffn.lin2.forward(inner)), attended));
  }
}

class DistilBert extends Module {
  readonly embeddings: { word_embeddings: Embedding; position_embeddings: Embedding; LayerNorm: LayerNorm };
  readonly dropout: Dropout;
  readonly transformer: { layer: Layer[] };

  constructor(config: Config, givesOnlyFirst: boolean) {
    super();
    this.embeddings = {
      word_embeddings: new Embedding(config.vocab_size, config.dim, { paddingIndex: config.pad_token_id ?? undefined }),
      position_embeddings: new Embedding(config.max_position_embeddings, config.dim),
      LayerNorm: layerNorm(config),
    };
    this.dropout = new Dropout(config.dropout);
    this.transformer = {
      layer: repeat(config.n_layers, (index) => new Layer(config, givesOnlyFirst && index === config.n_layers - 1)),
    };
  }

  forward(x: TextInputs): tf.Tensor {
    const { word_embeddings: words, position_embeddings: positions, LayerNorm: norm } = this.embeddings;
    checkLength(x, positions.weight.shape[0]!);
    const sum = tf.add(words.forward(x.input_ids), positions.forward(indices(x.input_ids.shape[1]!)));
    const embedded = this.dropout.forward(norm.forward(sum));
    return through(this.transformer.layer, embedded, (layer, hidden) => layer.forward(hidden, x.attention_mask));
  }
}

class SequenceHead extends Classifier {
  readonly pre_classifier: Linear;

  constructor({ dim, seq_classif_dropout }: Config, labels: number) {
    super(dim, labels, seq_classif_dropout, (hidden) => tf.relu(this.pre_classifier.forward(firstToken(hidden))));
    this.pre_classifier = new Linear(dim, dim);
  }
}

class MaskedTokenHead extends Module {
  readonly vocab_transform: Linear;
  readonly vocab_layer_norm: LayerNorm;
  readonly vocab_projector: Linear;
  readonly #activate: Activation;

  constructor(config: Config, body: DistilBert) {
    super();
    this.vocab_transform = new Linear(config.dim, config.dim);
    this.vocab_layer_norm = layerNorm(config);
    this.vocab_projector = toVocabulary(body.embeddings.word_embeddings, config.tie_word_embeddings, true);
    this.#activate = activation(config.activation);
  }

  forward(hidden: tf.Tensor): tf.Tensor {
    const transformed = this.#activate(this.vocab_transform.forward(hidden));
    return this.vocab_projector.forward(this.vocab_layer_norm.forward(transformed));
  }
}

export const distilbert = architecture({
  name: 'DistilBert',
  prefix: 'distilbert',
  takes: 'text',
  defaults: DEFAULTS,
  lora: /\b((q|k|v|out)_lin|lin[12])\b/,
  unused: /embeddings\.position_ids$/,
  body: (config, { head }) => new DistilBert(config, head === 'sequence-classification'),
  heads: {
    'masked-lm': (config, body) => new MaskedTokenHead(config, body),
    'sequence-classification': (config, _, labels) => new SequenceHead(config, labels),
    'token-classification': (config, _, labels) => new Classifier(config.dim, labels, config.dropout),
  },
});
