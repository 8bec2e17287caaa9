// Most templates do not mark the assistant's turns. So the chat is rendered again with a placeholder for each answer.
// What lies between the placeholders is the others' text, and the rest of the real rendering is the assistant's.
import type { ChatMessage } from './messages.ts';

const PLACEHOLDER = '\ufdd0answer\ufdd0';
const [QUESTION, ANSWER] = [
  { role: 'user', content: '?' },
  { role: 'assistant', content: PLACEHOLDER },
];

export interface ChatRenderer {
  render(messages: ChatMessage[], generationPrompt: boolean): string;
  /** The length of the added token that starts a text, with any space before it. It is 0 if there is none. */
  leadingToken(text: string): number;
}

function commonStart(first: string, second: string): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** The ranges of `text` that the assistant writes: each from the end of the generation prompt to the token that ends the turn. */
export function findAssistantTurns(
  text: string,
  messages: ChatMessage[],
  { render, leadingToken }: ChatRenderer,
): [start: number, end: number][] {
  const prompt = render([QUESTION], true);
  const header = prompt.slice(commonStart(prompt, render([QUESTION], false)));
  const ending = render([QUESTION, ANSWER], false).split(PLACEHOLDER).at(-1)!;

  const blanked = messages.map((message) => (message.role === 'assistant' ? ANSWER : message));
  const between = render(blanked, false).split(PLACEHOLDER);
  const others = between.map((part, index) => {
    const rest = index === 0 ? part : part.slice(leadingToken(part) || commonStart(part, ending));
    // What a template writes after the header, such as an empty thought, is the assistant's to learn.
    const headerAt = index < between.length - 1 ? rest.lastIndexOf(header) : -1;
    return headerAt < 0 ? rest : rest.slice(0, headerAt + header.length);
  });

  const [first, last] = [others[0]!, others.at(-1)!];
  let start = first.length;
  const turns = others.slice(1).map((other, index): [number, number] => {
    const end = index === others.length - 2 ? text.length - last.length : text.indexOf(other, start);
    const turn: [number, number] = [start, end];
    start = end + other.length;
    return turn;
  });
  const isWhole = turns.length === blanked.filter((message) => message === ANSWER).length;
  if (isWhole && text.startsWith(first) && text.endsWith(last) && turns.every(([from, to]) => from <= to)) return turns;
  throw new Error(
    "The assistant's turns cannot be told from the rest of this chat. Pass loadTokenizer a chatTemplate that puts them between {% generation %} and {% endgeneration %}.",
  );
}
