import * as tf from '@tensorflow/tfjs';

/**
 * Turns rows of standard normal numbers into orthonormal rows, evenly distributed over all such sets. Row k gives a
 * reflection of the axes from k on. The product of the reflections, which is what a QR decomposition would find, is
 * I - VᵀTV for the mirrors V and a triangular T, so that two matrix products do most of the work.
 */
export function orthonormalRows(normals: tf.Tensor): tf.Tensor {
  const [count, length] = normals.shape as [number, number];
  const values = new Float32Array(normals.dataSync());
  const signs = Array.from({ length: count }, (_, k) => toMirror(values.subarray(k * length, (k + 1) * length), k));
  const mirrors = tf.tensor(values, normals.shape);
  const overlaps = tf.matMul(mirrors, mirrors, false, true).dataSync();

  // T times the first columns of V, by back substitution: T's inverse is the overlaps above the diagonal, plus I.
  const solved = new Float64Array(count * count);
  for (let k = count - 1; k >= 0; k--) {
    const row = solved.subarray(k * count, (k + 1) * count);
    row.set(values.subarray(k * length, k * length + count));
    for (let j = k + 1; j < count; j++) subtract(row, overlaps[k * count + j]!, solved, j);
  }
  const reflected = tf.matMul(tf.tensor(new Float32Array(solved), [count, count]), mirrors, true);
  const rows = new Float32Array(reflected.dataSync());
  for (let k = 0; k < count; k++) rows[k * length + k]! -= 1;
  return tf.mul(tf.tensor(rows, normals.shape), tf.tensor(signs, [count, 1]));
}

/** Makes `v` the normal, of length √2, of the mirror that takes axis k to minus the result times `v`'s direction. */
function toMirror(v: Float32Array, k: number): number {
  v.fill(0, 0, k);
  let squares = 0;
  for (let i = k; i < v.length; i++) squares += v[i]! * v[i]!;
  const [norm, sign] = [Math.sqrt(squares) || 1, v[k]! < 0 ? -1 : 1];
  const scale = 1 / Math.sqrt((squares + norm * norm) / 2 + norm * Math.abs(v[k]!));
  v[k]! += sign * norm;
  for (let i = k; i < v.length; i++) v[i]! *= scale;
  return sign;
}

/** Takes a multiple of row j of an upper triangular matrix off `row`. */
function subtract(row: Float64Array, factor: number, matrix: Float64Array, j: number): void {
  const start = j * row.length;
  for (let i = j; i < row.length; i++) row[i]! -= factor * matrix[start + i]!;
}
