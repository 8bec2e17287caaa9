/** One turn of a chat. A template may read further fields, such as `tool_calls` or `reasoning_content`. */
export interface ChatMessage {
  role: string;
  content?: string | null | readonly { type: string; text?: string }[];
  [field: string]: unknown;
}

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'ipython'];

/** Most templates silently drop a role that they do not know, and print a content that is no text as they can. */
export function checkMessages(messages: readonly ChatMessage[], template: string): ChatMessage[] {
  if (!Array.isArray(messages) || messages.length === 0)
    throw new TypeError('A chat is a list of one or more messages, each like { role: "user", content: "Hello" }.');
  return messages.map((message: ChatMessage | null, index) => {
    const { role, content } = message ?? {};
    const name = `Message ${index + 1}`;
    if (typeof role !== 'string') throw new TypeError(`${name} has no "role".`);
    if (!ROLES.includes(role) && !template.includes(`'${role}'`) && !template.includes(`"${role}"`))
      throw new TypeError(`${name} has the role "${role}". Use "system", "user", "assistant" or "tool".`);
    if (typeof content === 'string') return message!;
    if (content == null && message!.tool_calls) return { ...message!, content: '' };
    if (Array.isArray(content) && content.every((part) => typeof part?.text === 'string'))
      return { ...message!, content: content.map(({ text }) => text).join('') };
    throw new TypeError(`${name} has no text as its "content".`);
  });
}
