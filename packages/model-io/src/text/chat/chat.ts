import { checkOptionsObject } from '@x/options';
import type { TokenizerConfig } from '../config.ts';
import type { Pipeline } from '../pipeline/pipeline.ts';
import { checkMaxLength } from '../truncate.ts';
import { findAssistantTurns } from './assistant-turns.ts';
import { checkMessages, type ChatMessage } from './messages.ts';
import { compileTemplate, type ChatTemplate, type Rendered } from './template.ts';

const IGNORED = -100;

/** What a chat template may read besides the messages. */
export interface ChatOptions {
  /** The functions that the assistant may call, as JSON schemas. */
  tools?: readonly object[];
  /** The template's own variables, such as `enable_thinking`. */
  variables?: Readonly<Record<string, unknown>>;
  /** What a template that writes the date, as Llama 3.2's does, takes for today. Default: now. */
  date?: Date;
}

/** A chat to train on. `y` holds each place's next token, or -100 where that is outside the assistant's turns. */
export interface ChatSample {
  x: Record<'input_ids' | 'attention_mask', Int32Array>;
  y: Int32Array;
}

/** What a tokenizer does with the model's chat template. */
export interface ChatMethods {
  readonly hasChatTemplate: boolean;
  /** A sample to train on. Its end is cut at `maxLength`, and it is an error if nothing of an answer is left. */
  encodeChat(messages: readonly ChatMessage[], options?: ChatOptions & { maxLength?: number }): ChatSample;
  /** The ids from which a model generates the assistant's next turn. They are never cut. */
  encodePrompt(messages: readonly ChatMessage[], options?: ChatOptions): Int32Array;
  /** The text of a chat. With `generationPrompt`, it ends with the start of the assistant's next turn. */
  renderChat(messages: readonly ChatMessage[], options?: ChatOptions & { generationPrompt?: boolean }): string;
}

interface Prepared {
  messages: ChatMessage[];
  /** The template that applies. */
  source: string;
  render(messages: ChatMessage[], generationPrompt: boolean): Rendered;
}

export function chatMethods(name: string, pipeline: Pipeline, config: TokenizerConfig): ChatMethods {
  const compiled = new Map<string, ChatTemplate>();

  function prepare(method: string, given: readonly ChatMessage[], options: ChatOptions, own: string[]): Prepared {
    checkOptionsObject(method, options, ['tools', 'variables', 'date', ...own]);
    const { date = new Date() } = options;
    if (!(date instanceof Date) || Number.isNaN(date.getTime())) throw new TypeError('date must be a valid Date.');
    const source = (options.tools && config.chatTemplates.tool_use) ?? config.chatTemplates.default;
    if (source === undefined)
      throw new Error(
        `${name} has no chat template. Use the model's instruct version, or pass loadTokenizer a chatTemplate.`,
      );
    const shared = { ...config.specialTokens, tools: options.tools ?? null, documents: null, ...options.variables };
    const render = (messages: ChatMessage[], generationPrompt: boolean): Rendered => {
      try {
        if (!compiled.has(source)) compiled.set(source, compileTemplate(source));
        return compiled.get(source)!.render({ ...shared, messages, add_generation_prompt: generationPrompt }, date);
      } catch (cause) {
        throw new Error(`The chat template of ${name} failed: ${(cause as Error).message}`, { cause });
      }
    };
    return { messages: checkMessages(given, source), render, source };
  }

  function leadingToken(text: string): number {
    const token = pipeline.tokenize(text.slice(0, 100)).find(({ start, end }) => text.slice(start, end).trim());
    return token?.matched === undefined ? 0 : token.end;
  }

  return {
    hasChatTemplate: config.chatTemplates.default !== undefined,
    renderChat(given, options = {}) {
      const { messages, render } = prepare('renderChat', given, options, ['generationPrompt']);
      return render(messages, options.generationPrompt ?? false).text;
    },
    encodePrompt(given, options = {}) {
      const { messages, render } = prepare('encodePrompt', given, options, []);
      return Int32Array.from(pipeline.tokenize(render(messages, true).text), ({ id }) => id);
    },
    encodeChat(given, options = {}) {
      const { messages, render, source } = prepare('encodeChat', given, options, ['maxLength']);
      const maxLength = checkMaxLength(options.maxLength ?? config.maxLength);
      if (!messages.some(({ role }) => role === 'assistant'))
        throw new TypeError(
          'The chat has no message of the assistant, so there is nothing to learn. To ask a model, use encodePrompt.',
        );
      const { text, generated } = render(messages, false);
      const turns = compiled.get(source)!.marksGeneration
        ? generated
        : findAssistantTurns(text, messages, { render: (...args) => render(...args).text, leadingToken });
      const isAnswer = new Uint8Array(text.length);
      for (const [start, end] of turns) isAnswer.fill(1, start, end);

      const all = pipeline.tokenize(text);
      const tokens = all.slice(0, maxLength);
      const y = Int32Array.from(tokens, (_, place) => {
        const next = tokens[place + 1];
        return next && isAnswer.subarray(next.start, next.end).includes(1) ? next.id : IGNORED;
      });
      if (y.every((label) => label === IGNORED))
        throw new RangeError(
          `No token of an answer is among the first ${tokens.length} of the chat's ${all.length}. Raise maxLength.`,
        );
      const ids = Int32Array.from(tokens, ({ id }) => id);
      return { x: { input_ids: ids, attention_mask: new Int32Array(ids.length).fill(1) }, y };
    },
  };
}
