import { GraphBuilder, sizeOf, type Attrs, type Graph, type Shape, type Value } from '@x/graph';
import { philox } from '@x/graph/internal';

/** Draws are joined up to this many blocks of four words, which keep a GPU busy. */
const MAX_PACKED_BLOCKS = 2 ** 19;

interface Draw {
  key: Value;
  blocks: number;
  /** Its blocks, once its pack is written. */
  words?: Value;
}

class DrawPacker extends GraphBuilder {
  readonly draws: Draw[] = [];

  /** Notes each new draw. One that is in a pack is taken from there. */
  override apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    if (op !== 'randomBits') return super.apply(op, inputs, attrs);
    const [key, shape] = [inputs[0]!, attrs.shape as Shape];
    const blocks = Math.ceil(sizeOf(shape) / 4);
    const draw = this.draws.find((draw) => draw.key === key && draw.blocks === blocks);
    if (!draw) this.draws.push({ key, blocks });
    if (!draw?.words) return super.apply(op, inputs, attrs);
    return [this.reshape(this.narrow(this.reshape(draw.words, [4 * blocks]), 0, 0, sizeOf(shape)), shape)];
  }

  writePack(pack: Draw[]): void {
    const keys = pack.map(({ key, blocks }) => this.broadcast(this.reshape(key, [2, 1]), [2, blocks]));
    const counters = pack.map(({ blocks }) => this.op('iota', [], { size: blocks }));
    const sizes = pack.map(({ blocks }) => blocks);
    const words = this.split(philox(this, this.concat(keys, 1), this.concat(counters)), sizes);
    pack.forEach((draw, index) => (draw.words = words[index]));
  }
}

/** Makes all small random draws at once. WebGPU has no ops on bits, so a draw of any size takes 500 dispatches. */
export function packDraws(graph: Graph): Graph {
  const b = new DrawPacker();
  const sources = [...graph.inputs.map((type) => b.input(type)), ...graph.state.map((type) => b.state(type))];
  // The first pass finds the keys. Whatever else it writes is shared with the second, or dropped.
  b.replay(graph, sources);
  const packs: Draw[][] = [];
  let room = 0;
  for (const draw of b.draws.filter(({ blocks }) => blocks > 0)) {
    if (draw.blocks > room) {
      packs.push([]);
      room = MAX_PACKED_BLOCKS;
    }
    packs.at(-1)!.push(draw);
    room -= draw.blocks;
  }
  for (const pack of packs) if (pack.length > 1) b.writePack(pack);
  const values = b.replay(graph, sources);
  return b.finish(
    graph.outputs.map((output) => values[output]!),
    graph.updates.map((update) => values[update]!),
  );
}
