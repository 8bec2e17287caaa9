import { PbfWriter } from 'pbf';
import type { Attribute } from './signatures.ts';

export interface FunctionNode {
  name: string;
  op: string;
  /** Each is an argument's name, `node:output:index`, or `^node` for a node that must merely run first. */
  inputs: string[];
  attributes: Attribute[];
}

export interface FunctionBody {
  args: { name: string; code: number }[];
  nodes: FunctionNode[];
  results: { name: string; code: number }[];
  /** The nodes that must run though no result needs them. */
  effects: string[];
}

/** The bytes of a FunctionDef. */
export function encodeFunction(name: string, { args, nodes, results, effects }: FunctionBody): Uint8Array {
  const pbf = new PbfWriter();
  const message = (field: number, write: () => void): void => pbf.writeMessage(field, write, null);
  const entry = (field: number, key: string, writeValue: () => void): void =>
    message(field, () => (pbf.writeStringField(1, key), writeValue()));

  message(1, () => {
    pbf.writeStringField(1, name);
    for (const arg of args) entry(2, arg.name, () => pbf.writeVarintField(3, arg.code));
    results.forEach(({ code }, index) => entry(3, `r${index}`, () => pbf.writeVarintField(3, code)));
    pbf.writeBooleanField(17, true);
    for (const effect of effects) pbf.writeStringField(20, effect);
  });
  for (const node of nodes) {
    entry(3, node.name, () => {
      pbf.writeStringField(2, node.op);
      for (const input of node.inputs) pbf.writeStringField(3, input);
      for (const attribute of node.attributes)
        entry(5, attribute.name, () => pbf.writeMessage(2, writeValue, attribute));
    });
  }
  results.forEach((result, index) => entry(4, `r${index}`, () => pbf.writeStringField(2, result.name)));
  for (const effect of effects) entry(6, effect, () => pbf.writeStringField(2, effect));
  return pbf.finish();
}

function writeValue({ kind, value }: Attribute, pbf: PbfWriter): void {
  if (kind === 'string') pbf.writeStringField(2, value as string);
  else if (kind === 'int') pbf.writeVarintField(3, value as number);
  else if (kind === 'float') pbf.writeFloatField(4, value as number);
  else if (kind === 'bool') pbf.writeBooleanField(5, value as boolean);
  else if (kind === 'type') pbf.writeVarintField(6, value as number);
  else if (kind === 'list(int)') pbf.writeMessage(1, () => pbf.writePackedVarint(3, value as number[]), null);
  else pbf.writeMessage(1, () => pbf.writeStringField(2, value as string), null);
}
