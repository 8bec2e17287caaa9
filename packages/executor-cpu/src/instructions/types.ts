import type { View } from '../memory/views.ts';
import type { ADDRESSES, ENUMS, INSTRUCTIONS, RECORDS } from './description.ts';

type Structs = typeof RECORDS & typeof INSTRUCTIONS;

type Scalars = { size: number; number: number; flag: boolean; Instruction: Instruction } & {
  [Name in keyof typeof ENUMS]: (typeof ENUMS)[Name][number];
} & Record<keyof typeof ADDRESSES, View>;

type FieldType<Kind> = Kind extends `${infer Item}[]`
  ? readonly FieldType<Item>[]
  : Kind extends `${infer Item}?`
    ? FieldType<Item> | undefined
    : Kind extends keyof Structs
      ? Fields<Kind>
      : Kind extends keyof Scalars
        ? Scalars[Kind]
        : never;

/** The fields of a record or an instruction, as the description gives them. */
export type Fields<Name extends keyof Structs> = {
  readonly [Field in keyof Structs[Name]]: FieldType<Structs[Name][Field]>;
};

export type Opcode = keyof typeof INSTRUCTIONS;

/** One call of a kernel. */
export interface Instruction {
  readonly opcode: Opcode;
  readonly fields: object;
}
