export { loadTokenizer } from './load-tokenizer.ts';
export type { EncodedText, Tokenizer, TokenizerOptions } from './tokenizer.ts';
