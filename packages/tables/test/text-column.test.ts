import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { readTable, TableEncoder } from '../src/index.ts';

it('keeps a text column as it is written, and makes no features of it', async () => {
  const file = join(scratchDir(), 'reviews.csv');
  writeFileSync(
    file,
    'review,stars,mood\n"Good, ""very""\ngood",5,up\nNA,1,down\n007,2,up\n,3,down\nTotal waste,1,down\n',
  );
  const table = await readTable(file, { types: { review: 'text' } });
  expect(table.texts('review')).toEqual(['Good, "very"\ngood', 'NA', '007', '', 'Total waste']);
  expect(table.describe()).toContain('text      1 empty, first on line 6');
  expect(TableEncoder.fit(table, { target: 'mood' }).numFeatures).toBe(1);
  expect(() => TableEncoder.fit(table, { target: 'review' })).toThrow('is text');
  expect(() => table.texts('mood')).toThrow('Give it the type "text"');
});
