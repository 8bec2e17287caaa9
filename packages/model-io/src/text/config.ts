// What transformers keeps beside a tokenizer.json: the roles of the special tokens, the greatest length and the chat template.
import { expect, field, type Settings } from './pipeline/settings.ts';
import { checkMaxLength, type Truncation } from './truncate.ts';

/** What `loadTokenizer` takes besides the file. */
export interface TokenizerOptions {
  /** The most tokens in a result, the special ones included. Default: the limit in the files, if they have one. */
  maxLength?: number;
  /** A Jinja template for chats, in place of the model's own. */
  chatTemplate?: string;
}

export interface TokenizerConfig {
  maxLength: number;
  truncation: Truncation;
  /** The text of each special token, by a name such as `eos_token`. */
  specialTokens: Record<string, string>;
  /** The added tokens of tokenizer.json, and then those that only the configuration names. */
  addedTokens: unknown[];
  padId: number | undefined;
  chatTemplates: Record<string, string | undefined>;
  closesUpSpaces: boolean;
}

const contentOf = (token: unknown): unknown => (token as Settings | null)?.content ?? token;

function chatTemplatesOf(stated: unknown): Record<string, string> {
  if (stated == null) return {};
  if (!Array.isArray(stated)) return { default: expect(stated, 'string', 'The chat template') };
  const named = stated.map((entry) => expect(entry, 'object', 'A named chat template'));
  return Object.fromEntries(named.map((entry) => [field(entry, 'name', 'string'), field(entry, 'template', 'string')]));
}

function addedTokensOf(file: Settings, config: Settings, named: unknown[]): unknown[] {
  const listed = [config.additional_special_tokens, config.extra_special_tokens].filter(Array.isArray).flat();
  const special = [...named, ...listed].map((token) => ({
    ...(typeof token === 'string' ? { content: token } : (token as Settings)),
    special: true,
  }));
  const own = field(file, 'added_tokens', 'list', []);
  const seen = new Set(own.map(contentOf));
  const others = [...Object.values(field(config, 'added_tokens_decoder', 'object', {})), ...special];
  return [...own, ...others.filter((token) => !seen.has(contentOf(token)) && seen.add(contentOf(token)))];
}

export function readConfig(file: Settings, config: Settings, options: TokenizerOptions): TokenizerConfig {
  const truncation = field(file, 'truncation', 'object', {});
  // Transformers writes 1e30 for no limit.
  const stated = [config.model_max_length, truncation.max_length].find(Number.isSafeInteger) as number | undefined;
  const named = Object.entries(config).filter(
    ([key, token]) => key.endsWith('_token') && typeof contentOf(token) === 'string',
  );
  return {
    maxLength: checkMaxLength(options.maxLength ?? stated ?? Infinity),
    truncation: {
      side: field(config, 'truncation_side', 'string', field(truncation, 'direction', 'string', 'right')).toLowerCase(),
      strategy: field(truncation, 'strategy', 'string', 'LongestFirst'),
    },
    specialTokens: Object.fromEntries(named.map(([key, token]) => [key, contentOf(token) as string])),
    addedTokens: addedTokensOf(
      file,
      config,
      named.map(([, token]) => token),
    ),
    padId: field(file, 'padding', 'object', {}).pad_id as number | undefined,
    chatTemplates: chatTemplatesOf(options.chatTemplate ?? config.chat_template),
    closesUpSpaces: config.clean_up_tokenization_spaces === true,
  };
}
