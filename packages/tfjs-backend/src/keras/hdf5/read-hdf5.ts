import { sizeOf } from '@x/graph';
import type { StoredWeight } from '../keras-file.ts';
import { MAX_NESTING, MAX_OBJECTS } from '../limits.ts';
import { Cursor, damaged, padded, unsupported } from './cursor.ts';
import { readDatatype, readNumbers, readShape, TextReader } from './values.ts';

/** A group or an array. */
export interface Hdf5Object {
  /** Gives the strings in the attribute `name`, or undefined if there is no such attribute. */
  texts(name: string): string[] | undefined;
  children: Map<string, Hdf5Object>;
  array?: StoredWeight;
}

const Message = {
  shape: 1,
  linkInfo: 2,
  datatype: 3,
  link: 6,
  external: 7,
  layout: 8,
  attribute: 12,
  more: 16,
  symbols: 17,
};
const SIGNATURE = [0x89, 0x48, 0x44, 0x46, 0x0d, 0x0a, 0x1a, 0x0a];
const MAX_NAME_LENGTH = 1024;
const IS_SHARED = 2;

export const isHdf5 = (bytes: Uint8Array): boolean => SIGNATURE.every((byte, place) => bytes[place] === byte);

/**
 * Reads the subset of HDF5 that Keras writes: the earliest file layout, with uncompressed arrays. libhdf5 is not used,
 * because damaged files make it read out of bounds. Each block is visited once, so a damaged file cannot cause a loop.
 */
export function readHdf5(bytes: Uint8Array): Hdf5Object {
  if (!isHdf5(bytes)) throw damaged('it does not begin as an HDF5 file does');
  if (bytes.length < 100) throw new Error('The HDF5 data is cut short.');
  const file = new Cursor(bytes);
  const version = file.at(8).number(1);
  if (version > 1) throw unsupported('the layout of HDF5 1.8 or later');
  if (file.at(13).number(2) !== 0x0808) throw unsupported('addresses that are not of 8 bytes');
  const superblock = file.at(version === 0 ? 24 : 28);
  const size = superblock.skip(16).number(8);
  if (size > bytes.length) throw new Error(`The HDF5 data is cut short: it has ${bytes.length} of ${size} bytes.`);
  return new TreeReader(file).object(superblock.skip(16).number(8), []);
}

class TreeReader {
  readonly #file: Cursor;
  readonly #texts: TextReader;
  readonly #visited = new Set<number>();
  #objects = 0;
  #unclaimed: number;

  constructor(file: Cursor) {
    this.#file = file;
    this.#texts = new TextReader(file);
    this.#unclaimed = file.left;
  }

  object(address: number, path: string[]): Hdf5Object {
    if (path.length > MAX_NESTING) throw new Error(`The HDF5 groups are nested more than ${MAX_NESTING} levels deep.`);
    if (++this.#objects > MAX_OBJECTS) throw new Error(`The HDF5 data has more than ${MAX_OBJECTS} groups and arrays.`);
    const messages = this.#messages(address);
    const find = (type: number): Cursor | undefined => messages.find(([found]) => found === type)?.[1];
    if (find(Message.link) ?? find(Message.linkInfo)) throw unsupported('links, or groups of a newer kind');
    if (find(Message.external)) throw unsupported('values in other files');

    const attributes = new Map(
      messages.flatMap(([type, data]) => (type === Message.attribute ? [this.#attribute(data)] : [])),
    );
    const object: Hdf5Object = { texts: (name) => attributes.get(name)?.(), children: new Map() };
    const [symbols, layout, datatype, space] = [Message.symbols, Message.layout, Message.datatype, Message.shape].map(
      find,
    );
    if (symbols) {
      const tree = symbols.number(8);
      const heap = this.#file.at(symbols.number(8)).expect('HEAP').skip(4);
      const [size, start] = [heap.number(8), heap.skip(8).number(8)];
      for (const [name, child] of this.#entries(tree, this.#file.at(start, size))) {
        object.children.set(name, this.object(child, [...path, name]));
      }
    } else if (layout && datatype && space) {
      const [type, shape] = [readDatatype(datatype), readShape(space)];
      const data = this.#data(layout, sizeOf(shape) * type.size);
      if (data.length < sizeOf(shape)) throw damaged('the values of an array have no size');
      const read = (): Float32Array => readNumbers(data, type);
      object.array = { name: path.join('/'), shape, read };
    }
    return object;
  }

  #block(address: number, length: number): Cursor {
    if (this.#visited.has(address)) throw damaged('two parts of it share a block');
    this.#visited.add(address);
    const block = this.#file.at(address, length);
    if ((this.#unclaimed -= length) < 0) throw damaged('its blocks overlap');
    return block;
  }

  #messages(address: number): [type: number, data: Cursor][] {
    const header = this.#file.at(address);
    if (header.number(1) !== 1) throw damaged('an object has no header, or one of a newer kind than Keras writes');
    const blocks = [this.#block(address + 16, header.skip(7).number(4))];
    const messages: [number, Cursor][] = [];
    for (const block of blocks) {
      while (block.left >= 8) {
        const [type, size, flags] = [block.number(2), block.number(2), block.number(4)];
        const data = new Cursor(block.take(size));
        if (flags & IS_SHARED) throw unsupported('shared descriptions');
        if (type === Message.more) blocks.push(this.#block(data.number(8), data.number(8)));
        else if (type > 0) messages.push([type, data]);
      }
    }
    return messages;
  }

  #attribute(message: Cursor): [name: string, read: () => string[]] {
    const version = message.number(1);
    const sizes = [message.skip(1).number(2), message.number(2), message.number(2)];
    if (version === 3) message.skip(1);
    const [name, type, space] = sizes.map((size) => new Cursor(message.take(version === 1 ? padded(size) : size)));
    const data = message.take(message.left);
    const read = (): string[] =>
      this.#texts.read(new Cursor(data), readDatatype(type!.at(0)), sizeOf(readShape(space!.at(0))));
    return [name!.text(name!.left), read];
  }

  /** A group's members, from the leaves of its B-tree. */
  #entries(root: number, names: Cursor): [name: string, address: number][] {
    const entries: [string, number][] = [];
    const nodes = [root];
    for (const address of nodes) {
      const isLeaf = this.#file.at(address).text(4) === 'SNOD';
      const count = this.#file.at(address).skip(6).number(2);
      const node = isLeaf
        ? this.#block(address, 8 + 40 * count).skip(8)
        : this.#block(address, 24 + 16 * count)
            .expect('TREE')
            .skip(20);
      for (let entry = 0; entry < count; entry++) {
        const [key, child] = [node.number(8), node.number(8)];
        if (isLeaf) {
          if (new Cursor(node.take(24)).number(4) === 2) throw unsupported('links');
          const name = names.at(key);
          entries.push([name.text(Math.min(name.left, MAX_NAME_LENGTH)), child]);
        } else nodes.push(child);
      }
    }
    return entries;
  }

  #data(layout: Cursor, length: number): Uint8Array {
    const [version, kind] = [layout.number(1), layout.number(1)];
    if (version !== 3 || kind > 1) throw unsupported('compressed or chunked arrays');
    if (length === 0) return new Uint8Array();
    return (kind === 0 ? layout.skip(2) : this.#block(layout.number(8), length)).take(length);
  }
}

/** Every array in a group, at any depth. */
export function arraysIn({ array, children }: Hdf5Object): StoredWeight[] {
  return array ? [array] : [...children.values()].flatMap(arraysIn);
}
