import type * as tf from '@tensorflow/tfjs';
import { AttributeKind, DType } from '../../native/binding.ts';
import { afterAll, placeholder, typeAttribute, type GraphNode } from './graph-node.ts';

/** The names of the nodes that hold a variable in a session, and copy it in and out. */
export function variableNames({ id }: tf.Variable): Record<'handle' | 'feed' | 'push' | 'pull', string> {
  return { handle: `v${id}`, feed: `v${id}/feed`, push: `v${id}/push`, pull: `v${id}/pull` };
}

export function variableNodes(variable: tf.Variable): GraphNode[] {
  const { handle, feed, push, pull } = variableNames(variable);
  const dtype = DType[variable.dtype];
  const attributes = [
    typeAttribute('dtype', dtype),
    { name: 'shape', type: AttributeKind.shape, value: variable.shape },
    { name: 'shared_name', type: AttributeKind.string, value: handle },
  ];
  return [
    { name: handle, op: 'VarHandleOp', inputs: [], attributes },
    placeholder(feed, dtype, variable.shape),
    assignNode(`${handle}/assign`, variable, feed, []),
    afterAll(push, [`${handle}/assign`]),
    readNode(pull, variable, []),
  ];
}

export function readNode(name: string, variable: tf.Variable, controls: string[]): GraphNode {
  const attributes = [typeAttribute('dtype', DType[variable.dtype])];
  return { name, op: 'ReadVariableOp', inputs: [variableNames(variable).handle, ...controls], attributes };
}

export function assignNode(name: string, variable: tf.Variable, value: string, controls: string[]): GraphNode {
  const attributes = [typeAttribute('dtype', DType[variable.dtype])];
  return { name, op: 'AssignVariableOp', inputs: [variableNames(variable).handle, value, ...controls], attributes };
}
