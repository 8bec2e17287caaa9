import type { LoggedModel } from '../core/logger.ts';
import { message, type Fields } from './event-encoder.ts';

/** A layer's name, then which of its calls and outputs is meant. */
type Reference = [string, ...unknown[]];

interface KerasLayer {
  class_name: string;
  config: { name?: string; layers?: KerasLayer[]; input_layers?: Reference[]; output_layers?: Reference[] };
  inbound_nodes?: Reference[][];
}

interface GraphNode {
  name: string;
  op: string;
  inputs: string[];
  settings: object;
}

const MAX_DEPTH = 32;

/** A `GraphDef` with a node for each layer. A nested model becomes a group that can be opened. */
export function kerasGraph(model: LoggedModel): Fields {
  const json = model?.toJSON?.();
  const root = (typeof json === 'string' ? JSON.parse(json) : json) as KerasLayer | undefined;
  if (!Array.isArray(root?.config?.layers)) {
    throw new TypeError("logGraph takes a tf.LayersModel, or anything whose toJSON() has Keras's layout.");
  }
  const nodes: GraphNode[] = [];
  addModel(nodes, root, '', [], 1);
  return (out) => {
    for (const node of nodes) message(out, 1, nodeDef(node));
  };
}

/** Adds the model's nodes, and gives the names of those that are its outputs. */
function addModel(nodes: GraphNode[], model: KerasLayer, scope: string, inputs: string[], depth: number): string[] {
  if (depth > MAX_DEPTH) throw new RangeError(`logGraph takes models nested at most ${MAX_DEPTH} deep.`);
  const { layers = [], input_layers: inputLayers, output_layers: outputLayers } = model.config;
  const outputsOf = new Map<string | undefined, string[]>();
  const resolve = ([name]: Reference): string[] => outputsOf.get(name) ?? [scope + name];
  let previous = inputs;

  for (const layer of layers) {
    const { class_name: op, config } = layer;
    const name = scope + config.name;
    const inputIndex = inputLayers?.findIndex(([inputName]) => inputName === config.name) ?? -1;
    const sources =
      inputIndex >= 0
        ? inputs.slice(inputIndex, inputIndex + 1)
        : (layer.inbound_nodes?.flat().flatMap(resolve) ?? previous);
    if (config.layers) previous = addModel(nodes, layer, `${name}/`, sources, depth + 1);
    else {
      nodes.push({ name, op, inputs: sources, settings: config });
      previous = [name];
    }
    outputsOf.set(config.name, previous);
  }
  return outputLayers?.flatMap(resolve) ?? previous;
}

function nodeDef({ name, op, inputs, settings }: GraphNode): Fields {
  return (out) => {
    out.writeStringField(1, name);
    out.writeStringField(2, op);
    for (const input of inputs) out.writeStringField(3, input);
    for (const [key, value] of Object.entries(settings)) {
      if (value == null || key === 'name') continue;
      message(out, 5, () => {
        out.writeStringField(1, key);
        message(out, 2, () => out.writeStringField(2, typeof value === 'string' ? value : JSON.stringify(value)));
      });
    }
  };
}
