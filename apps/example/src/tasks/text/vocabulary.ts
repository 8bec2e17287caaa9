const MAX_CHARACTERS = 20_000;

/** Numbers the characters of a text. A character is one Unicode code point. */
export class Vocabulary {
  readonly characters: readonly string[];
  readonly #tokens: Map<string, number>;

  constructor(characters: readonly string[]) {
    this.characters = characters;
    this.#tokens = new Map(characters.map((character, token) => [character, token]));
  }

  /** The characters that occur in `text`, in the order of their code points. */
  static of(text: string): Vocabulary {
    const characters = [...new Set(text)];
    if (characters.length > MAX_CHARACTERS) {
      throw new Error(
        `The text has ${characters.length} different characters, over the limit of ${MAX_CHARACTERS}. Remove rare ones.`,
      );
    }
    return new Vocabulary(characters.sort((a, b) => a.codePointAt(0)! - b.codePointAt(0)!));
  }

  encode(text: string): Uint16Array {
    const tokens = new Uint16Array(text.length);
    let count = 0;
    for (const character of text) {
      const token = this.#tokens.get(character);
      if (token === undefined) {
        throw new Error(
          `The model does not know ${JSON.stringify(character)}. Use only characters of its training text.`,
        );
      }
      tokens[count++] = token;
    }
    return tokens.subarray(0, count);
  }

  decode(tokens: readonly number[]): string {
    return tokens.map((token) => this.characters[token]).join('');
  }
}
