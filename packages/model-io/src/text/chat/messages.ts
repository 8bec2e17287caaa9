/** One turn of a chat. A template may read further fields, such as `tool_calls` or `reasoning_content`. */
export interface ChatMessage {
  role: string;
  content?: string | null | readonly { type: string; text?: string }[];
  [field: string]: unknown;
}

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'ipython'];

/** Such a template writes a message's tool calls only if its content is null. Others fail on a null, or print it. */
const TESTS_FOR_NULL = /content['"\]]* is (not )?none/;

/** Most templates silently drop a role or a tool call that they do not know, and print a content that is no text as they can. */
export function checkMessages(messages: readonly ChatMessage[], template: string): ChatMessage[] {
  if (!Array.isArray(messages) || messages.length === 0)
    throw new TypeError('A chat is a list of one or more messages, each like { role: "user", content: "Hello" }.');
  return messages.map((given: ChatMessage | null, index) => {
    // A table, such as a Parquet file, gives each message the fields of all others, as nulls.
    const message = Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value != null)) as ChatMessage;
    const { role, content, tool_calls: calls } = message;
    const name = `Message ${index + 1}`;
    if (typeof role !== 'string') throw new TypeError(`${name} has no "role".`);
    if (!ROLES.includes(role) && !template.includes(`'${role}'`) && !template.includes(`"${role}"`))
      throw new TypeError(`${name} has the role "${role}". Use "system", "user", "assistant" or "tool".`);
    if (Array.isArray(calls) && calls.length > 0 && !template.includes('tool_calls'))
      throw new TypeError(
        `${name} has "tool_calls", which this chat template would leave out. Write them in its "content".`,
      );
    if (typeof content === 'string') return message;
    if (content === undefined && calls) return { ...message, content: TESTS_FOR_NULL.test(template) ? null : '' };
    if (Array.isArray(content) && content.every((part) => typeof part?.text === 'string'))
      return { ...message, content: content.map(({ text }) => text).join('') };
    throw new TypeError(`${name} has no text as its "content".`);
  });
}
