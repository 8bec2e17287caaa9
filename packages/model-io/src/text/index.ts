export type { ChatMethods, ChatOptions, ChatSample } from './chat/chat.ts';
export type { ChatMessage } from './chat/messages.ts';
export type { TokenizerOptions } from './config.ts';
export { loadTokenizer } from './load-tokenizer.ts';
export type { EncodedBatch, EncodedText, EncodeOptions, Tokenizer } from './tokenizer.ts';
