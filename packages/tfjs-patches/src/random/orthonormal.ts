/**
 * Turns `count` rows of `length` standard normal numbers into orthonormal rows, evenly distributed over all such sets.
 * Row k gives a reflection of the axes from k on, and the result is the product of the reflections. That is what a QR
 * decomposition would find, at half of its work.
 */
export function orthonormalRows(normals: ArrayLike<number>, count: number, length: number): Float32Array {
  const mirrors = Float64Array.from(normals);
  const signs = Array.from({ length: count }, (_, k) => toMirror(mirrors.subarray(k * length + k, (k + 1) * length)));
  const rows = new Float32Array(count * length);
  // Four rows, interleaved, share each pass over a mirror.
  const block = new Float64Array(4 * length);
  for (let first = 0; first < count; first += 4) {
    const size = Math.min(4, count - first);
    block.fill(0);
    for (let j = 0; j < size; j++) block[4 * (first + j) + j] = signs[first + j]!;
    for (let k = first + size - 1; k >= 0; k--) reflect(block, mirrors.subarray(k * length, (k + 1) * length), k);
    for (let j = 0; j < size; j++) for (let i = 0; i < length; i++) rows[(first + j) * length + i] = block[4 * i + j]!;
  }
  return rows;
}

/** Makes `v` the normal, of length √2, of the mirror that takes the first axis to `v`'s direction times the result. */
function toMirror(v: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < v.length; i++) squares += v[i]! * v[i]!;
  const [norm, sign] = [Math.sqrt(squares) || 1, v[0]! < 0 ? -1 : 1];
  const scale = 1 / Math.sqrt((squares + norm * norm) / 2 + norm * Math.abs(v[0]!));
  v[0]! += sign * norm;
  for (let i = 0; i < v.length; i++) v[i]! *= scale;
  return -sign;
}

function reflect(block: Float64Array, mirror: Float64Array, from: number): void {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let i = from, at = 4 * from; i < mirror.length; i++, at += 4) {
    const v = mirror[i]!;
    a += v * block[at]!;
    b += v * block[at + 1]!;
    c += v * block[at + 2]!;
    d += v * block[at + 3]!;
  }
  for (let i = from, at = 4 * from; i < mirror.length; i++, at += 4) {
    const v = mirror[i]!;
    block[at]! -= v * a;
    block[at + 1]! -= v * b;
    block[at + 2]! -= v * c;
    block[at + 3]! -= v * d;
  }
}
