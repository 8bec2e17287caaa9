// What the workloads `chat` and `generate` share with chat_time.py: a folder of SmolLM2-135M's size, and conversations.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelFolder } from './peer.ts';
import { published, scaledModel } from './published.ts';
import type { Scale } from './workloads.ts';

const CONVERSATIONS = 48;
const SPECIAL = ['<unk>', '<|im_start|>', '<|im_end|>', 'user', 'assistant'];
const TOKENS = published.smollm.config.vocab_size;

/** transformers finds the assistant's turns only by the generation marks. */
const TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + ' ' }}{% if m.role == 'assistant' %}" +
  "{% generation %}{{ m.content + '<|im_end|>' }}{% endgeneration %}{% else %}{{ m.content + '<|im_end|>' }}{% endif %}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant ' }}{% endif %}";

/** For each workload, the ways to run it in Python. `ignite` has the defaults of transformers' Trainer, and our arithmetic. */
export const CHAT_PEERS: Record<string, Record<string, object> | undefined> = {
  chat: { ignite: { groupsByLength: false }, 'ignite-grouped': { groupsByLength: true } },
  generate: { ignite: { dtype: 'float32' }, 'ignite-bfloat16': { dtype: 'bfloat16' } },
};

export interface ChatWorkload {
  folder: string;
  file: string;
  conversations: number;
  batchSize: number;
  loraRank: number;
  /** What `generate` goes on from, and by how many tokens. */
  prompt: number[];
  newTokens: number;
}

const wordOf = (id: number): string => SPECIAL[id] ?? `w${id}`;

function writeTokenizer(folder: string): void {
  const vocab = Object.fromEntries(Array.from({ length: TOKENS }, (_, id) => [wordOf(id), id]));
  const flags = { special: true, normalized: false, single_word: false, lstrip: false, rstrip: false };
  const added_tokens = SPECIAL.slice(0, 3).map((content, id) => ({ id, content, ...flags }));
  const model = { type: 'WordLevel', vocab, unk_token: '<unk>' };
  writeFileSync(
    join(folder, 'tokenizer.json'),
    JSON.stringify({ added_tokens, pre_tokenizer: { type: 'WhitespaceSplit' }, model }),
  );
  writeFileSync(
    join(folder, 'tokenizer_config.json'),
    JSON.stringify({ eos_token: '<|im_end|>', chat_template: TEMPLATE }),
  );
}

/** Writes the files, which are the same on every call. A conversation has about 200 tokens, and some have three times that. */
export function chatWorkload(scale: Scale): ChatWorkload {
  let state = 1;
  const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const times = (size: number, factor: number): number => Math.max(1, Math.round(size * factor));
  const ids = (count: number): number[] =>
    Array.from(
      { length: times(count, scale.length) },
      () => SPECIAL.length + Math.floor(random() * (TOKENS - SPECIAL.length)),
    );
  const turn = (role: string, least: number, most: number): object => ({
    role,
    content: ids(least * (most / least) ** random())
      .map(wordOf)
      .join(' '),
  });
  const exchange = (): object[] => [turn('user', 10, 150), turn('assistant', 20, 300)];
  const lines = Array.from({ length: CONVERSATIONS }, (_, index) =>
    JSON.stringify({ messages: [...exchange(), ...(index % 4 === 0 ? exchange() : [])] }),
  );

  const folder = modelFolder(scaledModel(published.smollm, scale));
  const file = join(folder, 'chats.jsonl');
  writeTokenizer(folder);
  writeFileSync(file, lines.join('\n'));
  return {
    folder,
    file,
    conversations: CONVERSATIONS,
    batchSize: times(4, scale.batch),
    loraRank: 16,
    prompt: ids(32),
    newTokens: times(128, scale.length),
  };
}
