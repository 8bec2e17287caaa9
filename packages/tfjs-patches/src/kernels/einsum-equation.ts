import * as tf from '@tensorflow/tfjs';
import { reshaped } from '../base/shapes.ts';

/** An operand, with a different label for each axis. */
export interface Term {
  tensor: tf.Tensor;
  labels: string[];
}

const TERM = /^[a-z]*(\.\.\.)?[a-z]*$/i;

/** An ellipsis becomes labels such as `.1` and `.0`, counted from its end as broadcasting does. */
function expand(term: string, ellipsisRank: number): string[] {
  const [before = '', after = ''] = term.split('...');
  const batch = Array.from({ length: term.includes('...') ? ellipsisRank : 0 }, (_, i) => `.${ellipsisRank - 1 - i}`);
  return [...before, ...batch, ...after];
}

/** Restates a repeated label, which picks a diagonal, as a product with the identity matrix. */
function withoutRepeats(terms: Term[]): Term[] {
  const identities: Term[] = [];
  const renamed = terms.map(({ tensor, labels }) => ({
    tensor,
    labels: labels.map((label, axis) => {
      if (labels.indexOf(label) === axis) return label;
      const twin = `${label}'${identities.length}`;
      identities.push({ tensor: tf.cast(tf.eye(tensor.shape[axis]!), tensor.dtype), labels: [label, twin] });
      return twin;
    }),
  }));
  return [...renamed, ...identities];
}

/** Reads an equation as NumPy does. The first terms are the operands, in order, without the axes that broadcast. */
export function parseEinsum(equation: string, operands: tf.Tensor[]): { terms: Term[]; output: string[] } {
  function refuse(reason: string): never {
    const shapes = operands.map(({ shape }) => `[${shape.join()}]`).join(', ');
    throw new Error(`einsum('${equation}') on shapes ${shapes}: ${reason}.`);
  }
  const [left = '', right, ...extra] = equation.replace(/\s/g, '').split('->');
  const texts = left.split(',');
  if (extra.length > 0 || ![...texts, right ?? ''].every((text) => TERM.test(text))) {
    refuse("write it as 'ij,jk->ik', with letters and at most one '...' in a term");
  }
  if (texts.length !== operands.length) refuse(`it has ${texts.length} terms for ${operands.length} operands`);

  const sizes = new Map<string, number>();
  const labelled = operands.map((tensor, i) => {
    const labels = expand(texts[i]!, Math.max(tensor.rank - texts[i]!.length + '...'.length, 0));
    if (labels.length !== tensor.rank) refuse(`the term '${texts[i]}' does not fit a tensor of rank ${tensor.rank}`);
    for (const [axis, label] of labels.entries()) {
      const [size, known = size] = [tensor.shape[axis]!, sizes.get(label)];
      const mayBroadcast = labels.indexOf(label) === axis || tensor.shape[labels.indexOf(label)] === size;
      if (!mayBroadcast || (size !== known && size !== 1 && known !== 1)) {
        refuse(`the axis '${label[0] === '.' ? '...' : label}' has both size ${known} and size ${size}`);
      }
      sizes.set(label, known === 1 ? size : known);
    }
    return { tensor, labels };
  });

  const letters = [...left.replace(/[.,]/g, '')];
  const unpaired = letters.filter((letter) => letters.indexOf(letter) === letters.lastIndexOf(letter)).sort();
  const ellipsisRank = [...sizes.keys()].filter((label) => label[0] === '.').length;
  const output = expand(right ?? `...${unpaired.join('')}`, ellipsisRank);
  if (new Set(output).size < output.length || !output.every((label) => sizes.has(label))) {
    refuse('each label of the output must appear once there, and in some operand');
  }

  const terms = labelled.map(({ tensor, labels }) => {
    const isFull = (_: unknown, axis: number): boolean => tensor.shape[axis] === sizes.get(labels[axis]!);
    return { tensor: reshaped(tensor, tensor.shape.filter(isFull)), labels: labels.filter(isFull) };
  });
  return { terms: withoutRepeats(terms), output };
}
