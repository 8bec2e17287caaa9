import { sizeOf, type Type } from '@x/graph';
import { isDense, isWholeBuffer, newFloats, newView } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { along, isEmpty, isFloat, type Lowering, type Three, type Two } from './lowering.ts';

/** These ops move rows by index. The planner has already added a range check for the indices. */
export const indexing = {
  gather(p, [x, given]: Two, { axis, batchDims }: { axis: number; batchDims: number }, type: Type) {
    const indices = p.schedule.dense(given);
    const [y, batch] = [newView(type), sizeOf(x.shape.slice(0, batchDims))];
    const rows = along(p, { ...x, shape: x.shape.slice(batchDims) }, axis - batchDims, y.buffer.size / 2);
    // `Gather` can read 16-bit elements, so a dense table is never copied to widen it.
    const table = isDense(p.schedule.view(x)) ? p.schedule.view(x) : p.schedule.dense(x);
    p.schedule.add('Gather', { along: rows, batch, count: sizeOf(given.shape) / batch, x: table, indices, y });
    return inMemory(type.dtype, y);
  },
  scatterAdd(p, [added, given]: Two, { size }: { size: number }, type: Type) {
    if (isEmpty(added)) return p.fill(type.shape, 0, type.dtype) as Planned;
    const indices = p.schedule.dense(given);
    const count = added.shape[0]!;
    const shared = { along: along(p, type, 0, sizeOf(type.shape) / 2), count, rows: p.schedule.dense(added), indices };
    if (isFloat(added) && 4 * count <= size) {
      const sums = newFloats([size + sizeOf(added.shape)]);
      p.schedule.add('SparseSums', { ...shared, sums });
      return p.schedule.sparseRows(sums, type);
    }
    const y = newView(type);
    p.schedule.add('ScatterAdd', { ...shared, y });
    return inMemory(type.dtype, y);
  },
  scatterSet(p, [old, replacements, given]: Three, _, type: Type) {
    if (isEmpty(replacements)) return old;
    const indices = p.schedule.dense(given);
    const [x, rows, y] = [p.schedule.dense(old), p.schedule.dense(replacements), newView(type)];
    const isOnlyUse = isWholeBuffer(x) && rows.buffer !== x.buffer && indices.buffer !== x.buffer;
    p.schedule.add(
      'ScatterSet',
      { along: along(p, type, 0, 0), count: sizeOf(given.shape), x, rows, indices, y },
      { mayOverwrite: (_, read) => isOnlyUse && read === x.buffer },
    );
    return inMemory(type.dtype, y);
  },
} satisfies Record<string, Lowering>;
