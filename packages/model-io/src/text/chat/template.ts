import { parse, Template, tokenize } from '@huggingface/jinja';
import { strftime } from './strftime.ts';

/** A rendered text, and the ranges of it that the template put between `{% generation %}` and `{% endgeneration %}`. */
export interface Rendered {
  text: string;
  generated: [start: number, end: number][];
}

// Unicode keeps this character out of all texts, for programs' own use.
const GENERATION_MARK = '\ufdd0generation\ufdd0';
const GENERATION_TAG = /\{%([-+]?)\s*(?:end)?generation\s*([-+]?)%\}/g;

// eslint-disable-next-line no-control-regex
const PYTHON_SPACE = /[\p{White_Space}\x1c-\x1f]/u;

function pythonStrip(method: string, value: unknown, characters?: string | null): string {
  const text = String(value ?? '');
  const strips = (place: number): boolean => characters?.includes(text[place]!) ?? PYTHON_SPACE.test(text[place]!);
  let [start, end] = [0, text.length];
  while (method !== 'rstrip' && start < end && strips(start)) start++;
  while (method !== 'lstrip' && start < end && strips(end - 1)) end--;
  return text.slice(start, end);
}

interface SyntaxNode {
  type?: string;
  value?: unknown;
  callee?: SyntaxNode;
  object?: SyntaxNode;
  property?: SyntaxNode;
  operand?: SyntaxNode;
  filter?: SyntaxNode;
  args?: SyntaxNode[];
}

/**
 * Sends two kinds of call to functions of ours. The library's `strip` ignores its argument, and so would take the
 * indentation off an answer. Its `strftime_now` knows no date but today's, and names months in the user's language.
 */
function redirectCalls(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  for (const child of node instanceof Map ? node.values() : Object.values(node)) redirectCalls(child);
  const { type, callee, args = [], operand, filter } = node as SyntaxNode;
  const redirect = (method: unknown, ...rest: unknown[]): void => {
    const [call] = parse(tokenize(`{{ python_strip('${method}') }}`)).body as SyntaxNode[];
    Object.assign(node, call, { args: [...call!.args!, ...rest] });
  };
  if (type === 'CallExpression' && callee!.value === 'strftime_now') callee!.value = 'python_strftime';
  if (type === 'CallExpression' && /^[lr]?strip$/.test(`${callee!.property?.value}`))
    redirect(callee!.property!.value, callee!.object, ...args);
  if (type === 'FilterExpression' && (filter!.callee ?? filter!).value === 'trim')
    redirect('strip', operand, ...(filter!.args ?? []));
}

export interface ChatTemplate {
  marksGeneration: boolean;
  render(variables: Record<string, unknown>, date: Date): Rendered;
}

export function compileTemplate(source: string): ChatTemplate {
  const marked = source.replace(GENERATION_TAG, `{%$1 if true %}${GENERATION_MARK}{% endif $2%}`);
  const template = new Template(marked);
  redirectCalls(template.parsed);
  return {
    marksGeneration: marked !== source,
    render(variables, date) {
      const rendered: Rendered = { text: '', generated: [] };
      const functions = { python_strip: pythonStrip, python_strftime: (format: string) => strftime(format, date) };
      const parts = template.render({ ...variables, ...functions }).split(GENERATION_MARK);
      parts.forEach((part, index) => {
        if (index % 2 === 1) rendered.generated.push([rendered.text.length, rendered.text.length + part.length]);
        rendered.text += part;
      });
      return rendered;
    },
  };
}
