/** How texts that are too long are cut, in the words of tokenizer.json. */
export interface Truncation {
  side: string;
  strategy: string;
}

export function checkMaxLength(maxLength: number): number {
  if (maxLength === Infinity || (Number.isSafeInteger(maxLength) && maxLength > 0)) return maxLength;
  throw new RangeError(`maxLength must be a whole number above 0, not ${maxLength}.`);
}

/** How many tokens each of two texts keeps. An odd token goes to the longer, or of equal ones to the second. */
function share(first: number, second: number, room: number, strategy: string): [number, number] {
  if (strategy === 'OnlyFirst') return [room - second, second];
  if (strategy === 'OnlySecond') return [first, room - first];
  const shorter = Math.min(first, second, Math.floor(room / 2));
  return first > second ? [room - shorter, shorter] : [shorter, room - shorter];
}

/** Cuts one text's tokens, or a pair's, so that they fit in `room` together. */
export function truncate<Token>(texts: Token[][], room: number, { side, strategy }: Truncation): Token[][] {
  const [first = 0, second = 0] = texts.map(({ length }) => length);
  if (first + second <= room) return texts;
  const kept = share(first, second, room, strategy);
  if (strategy !== 'LongestFirst' && kept[strategy === 'OnlyFirst' ? 0 : 1] < 1)
    throw new RangeError(`The tokenizer's truncation is ${strategy}, and the other text alone fills maxLength.`);
  return texts.map((tokens, index) =>
    side === 'left' ? tokens.slice(Math.max(0, tokens.length - kept[index]!)) : tokens.slice(0, kept[index]),
  );
}
