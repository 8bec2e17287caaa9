import type { Architecture } from '../parts/architecture.ts';
import { bert } from './bert.ts';
import { dinov2 } from './dinov2.ts';
import { distilbert } from './distilbert.ts';
import { gemma3 } from './gemma3.ts';
import { gpt2 } from './gpt2.ts';
import { llama } from './llama.ts';
import { modernbert } from './modernbert.ts';
import { qwen2, qwen3 } from './qwen.ts';
import { resnet } from './resnet.ts';
import { roberta, xlmRoberta } from './roberta.ts';
import { vit } from './vit.ts';

/** By the `model_type` in `config.json`. */
export const ARCHITECTURES = new Map<string, Architecture>([
  ['bert', bert],
  ['roberta', roberta],
  ['xlm-roberta', xlmRoberta],
  ['distilbert', distilbert],
  ['modernbert', modernbert],
  ['llama', llama],
  ['qwen2', qwen2],
  ['qwen3', qwen3],
  ['gemma3_text', gemma3],
  ['gpt2', gpt2],
  ['vit', vit],
  ['dinov2', dinov2],
  ['resnet', resnet],
]);
