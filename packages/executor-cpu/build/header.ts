import { ADDRESSES, ELEMENTWISE, ENUMS, INSTRUCTIONS, LIMITS } from '../src/instructions/description.ts';
import { LAYOUT_HASH, layouts, type FieldLayout } from '../src/instructions/layout.ts';

const SCALARS: Record<string, string> = { size: 'Size', flag: 'bool', number: 'double' };

function declaration({ name, kind, form }: FieldLayout): string {
  const type = kind in ADDRESSES ? `Address<${kind === 'ints' ? 'int32_t' : 'float'}>` : (SCALARS[kind] ?? kind);
  const field = { plain: type, list: `List<${type}>`, optional: `Optional<${type}>` }[form];
  return `  alignas(8) ${field} ${name};\n`;
}

const capitalized = (name: string): string => name[0]!.toUpperCase() + name.slice(1);

/** The text of instructions.h, which the kernels include. */
export function header(): string {
  const functions = Object.entries(ELEMENTWISE).flatMap(([type, names]) =>
    names.map((name) => `EACH(${type}::${capitalized(name)})`),
  );
  const opcodes = Object.keys(INSTRUCTIONS);
  return [
    '#pragma once',
    '#include "base.h"',
    ...Object.entries({ ...LIMITS, LAYOUT_HASH }).map(([name, value]) => `constexpr Size ${name} = ${value};`),
    ...Object.entries({ ...ENUMS, Opcode: opcodes }).map(([name, all]) => `enum class ${name} { ${all.join(', ')} };`),
    ...[...layouts].flatMap(([name, { fields, words }]) => [
      `struct ${name} {\n${fields.map(declaration).join('')}};`,
      `static_assert(sizeof(${name}) == ${8 * words});`,
    ]),
    `#define FOR_INSTRUCTIONS(EACH) ${opcodes.map((name) => `EACH(${name})`).join(' ')}`,
    `#define FOR_ELEMENTWISE(EACH) ${functions.join(' ')}\n`,
  ].join('\n');
}
