import { Body, type Literal, type Network } from '../core/network.ts';
import { isUniform, Roles } from './roles.ts';

// Exporters keep one copy of weights that happen to be equal, and two of a weight that is used both ways round.
// That predicts the same, and trains differently.

/** The older exporter leaves an `Identity` in the place of each weight that it has merged with another. */
export function partIdentities(network: Network): Network {
  const { body, literals, initializers } = network;
  const nodes = body.nodes.filter(({ op, inputs: [source], outputs: [name] }) => {
    if (op !== 'Identity' || !initializers.has(source!) || body.outputs.includes(name!)) return true;
    literals.set(name!, literals.get(source!)!);
    initializers.set(name!, initializers.get(source!));
    return false;
  });
  return { ...network, body: new Body(body.inputs, nodes, body.outputs) };
}

/** The newer one leaves no trace. But layers that share a weight of all ones or zeros have only just been made. */
export function partFreshWeights(network: Network): void {
  const { literals, initializers } = network;
  const roles = new Roles(network);
  for (const [name, isParameter] of [...initializers]) {
    const [literal, uses] = [literals.get(name)!, roles.usesOf(name)];
    if (literal.dtype !== 'float32' || !isParameter || uses.length < 2 || !isUniform(literal)) continue;
    for (const use of uses) {
      const [{ scope, inputs }, role] = [use.node, roles.at(use, literal)];
      const own = `${scope}.${role}`;
      if (!scope || !role || own === name || (literals.has(own) && literals.get(own) !== literal)) continue;
      literals.set(own, literal);
      initializers.set(own, !role.startsWith('running_'));
      inputs[use.place] = own;
    }
  }
}

function isTransposeOf({ shape, elements }: Literal, table: Literal): boolean {
  const [rows, columns] = table.shape as [number, number];
  if (shape.join() !== [columns, rows].join()) return false;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      if (elements[column * rows + row] !== table.elements[row * columns + column]) return false;
  }
  return !isUniform(table);
}

/** Makes a language model's last matrix the embeddings again, where it is a transposed copy of them. */
export function tieEmbeddings(network: Network): Network {
  const { body, literals, initializers } = network;
  const operands = (op: string, place: number): string[] => [
    ...new Set(
      body.nodes.flatMap((node) =>
        node.op === op && initializers.has(node.inputs[place]!) ? node.inputs[place]! : [],
      ),
    ),
  ];
  const tables = operands('Gather', 0)
    .filter((name) => literals.get(name)!.shape.length === 2)
    .slice(0, 16);
  const transposes = operands('MatMul', 1).flatMap((name) => {
    const table = tables.find(
      (each) => !tables.includes(name) && isTransposeOf(literals.get(name)!, literals.get(each)!),
    );
    if (!table) return [];
    for (const map of [literals, initializers]) map.delete(name);
    return { op: 'Transpose', name, scope: '', inputs: [table], outputs: [name], attrs: {} };
  });
  return { ...network, body: new Body(body.inputs, [...transposes, ...body.nodes], body.outputs) };
}
