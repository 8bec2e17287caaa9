import { PbfReader } from 'pbf';
import { cApi } from './c-api.ts';

/** TensorFlow's codes for element types. */
export const Code = {
  float32: 1,
  int32: 3,
  complex64: 8,
  int64: 9,
  bool: 10,
  uint16: 17,
  resource: 20,
  uint32: 22,
  uint64: 23,
} as const;

export type Settings = Record<string, boolean | number | string | readonly number[]>;

/** An attribute's value, with TensorFlow's name for its kind, such as `list(int)`. */
export interface Attribute {
  name: string;
  kind: string;
  value: Settings[string];
}

/** An op with all its attributes, and for each output its name and its type's code. */
export interface Resolved {
  attributes: Attribute[];
  outputs: { name: string; code: number }[];
}

interface Argument {
  name: string;
  code?: number;
  typeAttribute?: string;
  countAttribute?: string;
}

interface Signature {
  inputs: Argument[];
  outputs: Argument[];
  attributes: Map<string, { kind: string; defaultCode?: number }>;
}

const signatures = new Map<string, Signature>();
let emptyGraph: number | undefined;

/** Completes an op's settings from the types of its inputs, by the library's own description of the op. */
export function resolve(op: string, inputs: ({ code: number } | { code: number }[])[], settings: Settings): Resolved {
  if (!signatures.has(op)) signatures.set(op, readSignature(op));
  const signature = signatures.get(op)!;
  const all = { ...settings };
  signature.inputs.forEach(({ typeAttribute, countAttribute }, index) => {
    const input = inputs[index]!;
    if (typeAttribute) all[typeAttribute] = Array.isArray(input) ? input[0]!.code : input.code;
    if (countAttribute) all[countAttribute] = (input as unknown[]).length;
  });
  const outputs: Resolved['outputs'] = [];
  for (const { name, code, typeAttribute, countAttribute } of signature.outputs) {
    const known =
      code ?? (all[typeAttribute!] as number | undefined) ?? signature.attributes.get(typeAttribute!)!.defaultCode!;
    const count = countAttribute ? (all[countAttribute] as number) : 1;
    for (let index = 0; index < count; index++) outputs.push({ name: `${name}:${index}`, code: known });
  }
  const attributes = Object.entries(all).map(([name, value]) => ({
    name,
    value,
    kind: signature.attributes.get(name)!.kind,
  }));
  return { attributes, outputs };
}

/** Reads the fields of an OpDef that we need. */
function readSignature(op: string): Signature {
  const api = cApi();
  // A TF_Buffer: an address, a length, and a function to free it. These few kilobytes stay.
  const buffer = new BigUint64Array(3);
  api.checked(api.TF_GraphGetOpDef, (emptyGraph ??= api.TF_NewGraph()), op, buffer);
  const signature: Signature = { inputs: [], outputs: [], attributes: new Map() };
  return new PbfReader(api.read(Number(buffer[0]), 'bool', Number(buffer[1])) as Uint8Array).readFields(
    (field, _, pbf) => {
      if (field === 2 || field === 3)
        signature[field === 2 ? 'inputs' : 'outputs'].push(pbf.readMessage(readArgument, { name: '' }));
      if (field !== 4) return;
      const { name, ...attribute } = pbf.readMessage(readAttribute, { name: '', kind: '' });
      signature.attributes.set(name, attribute);
    },
    signature,
  );
}

function readArgument(field: number, argument: Argument, pbf: PbfReader): void {
  if (field === 1) argument.name = pbf.readString();
  else if (field === 3) argument.code = pbf.readVarint();
  else if (field === 4) argument.typeAttribute = pbf.readString();
  else if (field === 5) argument.countAttribute = pbf.readString();
}

function readAttribute(
  field: number,
  attribute: { name: string; kind: string; defaultCode?: number },
  pbf: PbfReader,
): void {
  if (field === 1) attribute.name = pbf.readString();
  else if (field === 2) attribute.kind = pbf.readString();
  else if (field === 3)
    pbf.readMessage((inner) => void (inner === 6 && (attribute.defaultCode = pbf.readVarint())), null);
}
