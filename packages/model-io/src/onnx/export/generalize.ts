import {
  AttributeType,
  type Lowered,
  type OnnxAttribute,
  type OnnxGraph,
  type OnnxNode,
  type OnnxTensor,
  type OnnxValueInfo,
} from '@x/executor-onnx/internal';
import { isSteady } from './formulas.ts';
import { integerAttribute, SizeNodes } from './size-nodes.ts';

/** The recordings differ in a way that no file can follow. */
export class Misfit extends Error {}

const sameTensors = ([first, ...others]: OnnxTensor[]): boolean =>
  others.every(
    ({ dims, dataType, rawData }) =>
      `${dims} ${dataType}` === `${first!.dims} ${first!.dataType}` &&
      rawData!.every((byte, at) => byte === first!.rawData![at]),
  );

/** The entries at each place of lists that must be equally long. */
function across<Entry>(lists: (Entry[] | undefined)[]): Entry[][] {
  if (!isSteady(lists.map((list) => list?.length)))
    throw new Misfit('it runs other ops at other sizes, as a loop in JavaScript does');
  return (lists[0] ?? []).map((_, place) => lists.map((list) => list![place]!));
}

/** Makes one graph for all sizes out of a model's graphs at several. It keeps the names of the first. */
class Generalizer {
  readonly #nodes: OnnxNode[] = [];
  readonly #sizes = new SizeNodes(this.#nodes);
  readonly #kept = new Set<OnnxTensor>();
  readonly #lowered: Lowered[];
  /** For each graph: its constants by name, and what the first graph calls its other values. */
  readonly #constants: Map<string, OnnxTensor>[];
  readonly #names: Map<string, string>[];
  readonly #axisNames = new Map<string, string>();

  constructor(lowered: Lowered[]) {
    this.#lowered = lowered;
    this.#constants = lowered.map(
      ({ model }) => new Map(model.graph!.initializer!.map((tensor) => [tensor.name!, tensor])),
    );
    this.#names = lowered.map(() => new Map());
  }

  run(axisNames: (number | string)[][]): OnnxGraph {
    const graphs = this.#lowered.map(({ model }) => model.graph!);
    const input = across(graphs.map(({ input }) => input)).map((infos, place) => {
      this.#define(infos.map(({ name }) => name!));
      this.#sizesOf(infos).forEach((series, axis) => {
        this.#sizes.formulas.offer({ value: infos[0]!.name!, axis, series });
        if (!isSteady(series)) this.#axisNames.set(series.join(), String(axisNames[place]?.[axis]));
      });
      return this.#info(infos);
    });
    for (const nodes of across(graphs.map(({ node }) => node))) {
      this.#nodes.push(this.#node(nodes));
      for (const names of across(nodes.map(({ output }) => output))) {
        const shapes = names.map((name, at) => this.#lowered[at]!.shapes.get(name));
        if (shapes.includes(undefined) || !isSteady(shapes.map((shape) => shape!.length))) continue;
        across(shapes as number[][]).forEach((series, axis) =>
          this.#sizes.formulas.offer({ value: names[0]!, axis, series }),
        );
      }
    }
    const output = across(graphs.map(({ output }) => output)).map((infos) => this.#info(infos));
    // A constant's shape is written before it is known whether a node needs it.
    const read = new Set(this.#nodes.flatMap(readsOf));
    return {
      name: 'model',
      input,
      output,
      node: this.#nodes,
      initializer: [...this.#kept, ...this.#sizes.initializers.filter(({ name }) => read.has(name!))],
    };
  }

  #node(nodes: OnnxNode[]): OnnxNode {
    const [first] = nodes as [OnnxNode];
    if (!isSteady(nodes.map(({ opType }) => opType))) throw new Misfit('it runs other ops at other sizes');
    const input = across(nodes.map(({ input }) => input)).map((names) => this.#input(names, first));
    const attribute = across(nodes.map(({ attribute }) => attribute)).map((attributes) =>
      this.#attribute(attributes, first),
    );
    across(nodes.map(({ output }) => output)).forEach((names) => this.#define(names));
    // Without this, a size of 0 would copy the input's.
    if (first.opType === 'Reshape') attribute.push(integerAttribute('allowzero', 1));
    return { ...first, input, attribute };
  }

  #input(names: string[], { opType }: OnnxNode): string {
    if (names.every((name) => name === '')) return '';
    const tensors = names.map((name, at) => this.#constants[at]!.get(name));
    if (tensors.includes(undefined)) {
      if (names.every((name, at) => this.#names[at]!.get(name) === names[0])) return names[0]!;
      throw new Misfit(`a ${opType} reads other values at other sizes`);
    }
    if (sameTensors(tensors as OnnxTensor[])) {
      this.#kept.add(tensors[0]!);
      return names[0]!;
    }
    const unified = this.#sizes.unify(tensors as OnnxTensor[]);
    if (unified) return unified;
    throw new Misfit(`a ${opType} reads numbers that are worked out in JavaScript, and are no sum or product of sizes`);
  }

  #attribute(attributes: OnnxAttribute[], { opType }: OnnxNode): OnnxAttribute {
    const [first] = attributes as [OnnxAttribute];
    if (attributes.every(({ g }) => g)) return { ...first, g: this.#body(attributes.map(({ g }) => g!)) };
    if (isSteady(attributes.map((attribute) => JSON.stringify(attribute)))) return first;
    // The only padding of a graph's windows is 'same'.
    if (first.name === 'pads' && opType !== 'ConvTranspose')
      return { name: 'auto_pad', type: AttributeType.string, s: 'SAME_UPPER' };
    throw new Misfit(`the ${first.name} of a ${opType} changes with the size`);
  }

  #body(graphs: OnnxGraph[]): OnnxGraph {
    const input = across(graphs.map(({ input }) => input)).map((infos) => {
      this.#define(infos.map(({ name }) => name!));
      return this.#info(infos);
    });
    const node = across(graphs.map(({ node }) => node)).map((nodes) => this.#node(nodes));
    return {
      ...graphs[0],
      input,
      node,
      output: across(graphs.map(({ output }) => output)).map((infos) => this.#info(infos)),
    };
  }

  #define(names: string[]): void {
    names.forEach((name, at) => this.#names[at]!.set(name, names[0]!));
  }

  #sizesOf(infos: OnnxValueInfo[]): number[][] {
    return across(infos.map(({ type }) => type!.tensorType!.shape!.dim!.map(({ dimValue }) => dimValue!)));
  }

  #info(infos: OnnxValueInfo[]): OnnxValueInfo {
    const [{ name, type }] = infos as [OnnxValueInfo];
    if (infos.some((info, at) => this.#names[at]!.get(info.name!) !== name))
      throw new Misfit('it gives other values at other sizes');
    const dim = this.#sizesOf(infos).map((series) =>
      isSteady(series) ? { dimValue: series[0] } : { dimParam: this.#axisNames.get(series.join()) },
    );
    return { name, type: { tensorType: { elemType: type!.tensorType!.elemType, shape: { dim } } } };
  }
}

const readsOf = ({ input = [], attribute = [] }: OnnxNode): string[] => [
  ...input,
  ...attribute.flatMap(({ g }) => g?.node?.flatMap(readsOf) ?? []),
];

/** `axisNames` has, for each input, its sizes or the names of its axes. */
export const generalize = (lowered: Lowered[], axisNames: (number | string)[][]): OnnxGraph =>
  new Generalizer(lowered).run(axisNames);
