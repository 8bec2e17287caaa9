import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatCsv, readTable, type ReadTableOptions } from '../src/index.ts';
import { fileOf, linesOf, read, valuesOf } from './files.ts';

const HEADER = 'city,price,rooms\n';
const BODY = 'Oslo,1250.5,2\nBern,-3.25,4\nOslo,980,3\n';
const CLEAN = HEADER + BODY;
const VALUES = { city: ['Oslo', 'Bern', 'Oslo'], price: [1250.5, -3.25, 980], rooms: [2, 4, 3] };
const withSemicolons = CLEAN.replaceAll(',', ';').replaceAll('.', ',');

describe('a file as people save it', () => {
  test.each<[string, string, ReadTableOptions?]>([
    ['clean', CLEAN],
    ['a byte order mark', `\uFEFF${CLEAN}`],
    ['a byte order mark before a quote', `\uFEFF${CLEAN.replace('city', '"city"')}`],
    ['blank lines', `\n${CLEAN.replaceAll('\n', '\n  \n\n')}`],
    ['rows of only commas', CLEAN.replaceAll('\n', '\n,,\n')],
    ['a row of empty quotes', CLEAN.replace('\n', '\n"","",""\n')],
    ['semicolons with decimal commas', withSemicolons],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['a delimiter of its own', CLEAN.replaceAll(',', '::'), { delimiter: '::' }],
    ['a sep= line', `sep=~\r\n${CLEAN.replaceAll(',', '~')}`],
    ['Windows line ends', CLEAN.replaceAll('\n', '\r\n')],
    ['mixed line ends, and none at the end', CLEAN.trim().replace('\n', '\r').replace('\n', '\r\n')],
    ['every cell in quotes', CLEAN.replace(/[^,\n]+/g, '"$&"')],
    ['padding', CLEAN.replace(/[^,\n]+/g, '  $&\u00A0')],
    ['padding around quotes', CLEAN.replace(/[^,\n]+/g, '  "$&" ')],
    ['a space before a quoted comma', CLEAN.replaceAll(',', ', ').replace('1250.5', '"1,250.5"')],
    ['a trailing delimiter', CLEAN.replaceAll('\n', ',\n')],
    ['a trailing delimiter in the header only', CLEAN.replace('\n', ',\n')],
    ['a trailing delimiter in the rows only', HEADER + BODY.replaceAll('\n', ',\n')],
    ['a title', `Flats\n\n${CLEAN}`],
    ['a title with commas', `Flats, by city, 2024\n${withSemicolons}`],
    ['a title padded by a spreadsheet', `Flats,,\n,,\n${CLEAN}`],
    ['export details', `Exported,2024-01-31\nBy,Ann\n\n${CLEAN}`],
    ['export details padded by a spreadsheet', `Exported,2024-01-31,\nBy,Ann,\n${CLEAN}`],
    ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
    ['a totals row and a source', `${CLEAN}Total,2227.25,9\nAverage,742.4,3\nSource: a survey,,\n`],
    ['a row of dashes', `${HEADER},-,-\n${BODY}`],
    ['two exports joined', CLEAN.replace('Bern', `${HEADER}Bern`)],
    ['a row of units, skipped', `${HEADER},EUR,count\n${BODY}`, { skipLines: [2] }],
    ['a row of groups, and the header given', `place,cost,size\n${CLEAN}`, { header: 2 }],
    ['a header with a line break', CLEAN.replace('price', '"price\n"')],
    ['an index without a name', ',city,price,rooms\n0,Oslo,1250.5,2\n1,Bern,-3.25,4\n2,Oslo,980,3\n'],
  ])('%s', async (_, text, options) => {
    expect(valuesOf(await read(text, options))).toEqual(VALUES);
  });

  test('gzipped, by its URL', async () => {
    expect(valuesOf(await readTable(pathToFileURL(fileOf(gzipSync(CLEAN), 'a b.CSV.GZ'))))).toEqual(VALUES);
  });

  test('quotes and line breaks inside quotes are kept, and later lines keep their numbers', async () => {
    const table = await read('size,n\n"5"" disk",1\n"two\r\nlines",2\n\n7" tape,3\n');
    expect(valuesOf(table)).toEqual({ size: ['5" disk', 'two\nlines', '7" tape'], n: [1, 2, 3] });
    expect([...table.lines]).toEqual([2, 3, 6]);
  });

  test('every line that is left out is named', async () => {
    expect((await read(`Flats\n${CLEAN}${HEADER}--,--,--\nTotal,1,9\n`)).notes).toEqual([
      'Left out line 1 ("Flats"), above the header.',
      'Left out 1 row repeating the header, first on line 6.',
      'Left out 1 row of only dashes, first on line 7.',
      'Left out line 8 ("Total", "1" and 1 more), as a footer. The option keepFooter keeps it.',
    ]);
  });

  test('"Total" is data if it is a category, or on request', async () => {
    const table = await read('damage,cost\nTotal,9\nMinor,1\nTotal,8\n');
    expect(valuesOf(table).cost).toEqual([9, 1, 8]);
    expect(table.notes).toEqual([expect.stringContaining('on line 2 as data')]);
    expect(await read('quality,cost\nPoor,1\nAverage,4\nAverage,5\n')).toHaveLength(3);
    expect(await read(`${CLEAN}Total,1,9\n`, { keepFooter: true })).toHaveLength(4);
  });

  test.each<[string, ReadTableOptions, object]>([
    ['1,a\n2,b\n', { header: false }, { 'column 1': [1, 2], 'column 2': ['a', 'b'] }],
    ['land,2023,2024\nx,5,6\n', {}, { land: ['x'], 2023: [5], 2024: [6] }],
    [',,,n\n1,2,3,4\n5,6,7,8\n', { types: { 'column 2': 'number' } }, { 'column 2': [2, 6], n: [4, 8] }],
    ['only\n1\n2\n', {}, { only: [1, 2] }],
    ['a\tb\n"x\t1\ny"\t2\n', { quotes: false }, { a: ['"x', 'y"'], b: [1, 2] }],
  ])('%j with %j', async (text, options, values) => {
    expect(valuesOf(await read(text, options))).toEqual(values);
  });
});

describe('a file that is unclear is refused', () => {
  const summed = linesOf('name,n', 6, (i) => `a,${i + 2}`) + 'Yhteensä,27\n';
  test.each([
    ['', /is empty/],
    [HEADER, /has a header but no rows/],
    [BODY, /line 1: "Oslo", "1250.5", "2" look like data.* header to false/],
    ['a,b,a\n1,2,3\n', /line 1: columns 1 and 3 are both named "a". Rename/],
    [`${CLEAN}Rome,5\n`, /line 5: the row \("Rome", "5"\) has 2 cells, but the header has 3. Add/],
    [`${CLEAN}Rome,5,5,\n`, /line 5: .* has 4 cells, but the header has 3. Put quotes/],
    ['a,b\n1,5,2\n2,5,3\n', /line 2: .* has 3 cells, but the header has 2/],
    [`${CLEAN}"Rome,5,1\nBern,1,2\n`, /line 5: the quote that opens "\\"Rome,5,1" is not closed/],
    [CLEAN.replace('Bern', '"Old" Bern'), /line 3: the quote .* option quotes/],
    [`${HEADER},EUR,count\n${BODY}`, /line 2: "EUR" in column "price" .* skipLines/],
    [`place,cost,size\n${CLEAN}`, /line 2: "price" in column "cost" .* option header/],
    [summed, /line 8: 27 in column "n" is the sum of the rows above.* skipLines/],
  ])('%j', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test.each<[object, RegExp]>([
    [{ seperator: ';' }, /no option "seperator"/],
    [{ types: { price: 'float' } }, /"number", "category", "date", "text" or "ignore", not 'float'/],
    [{ types: { cost: 'number' } }, /no column "cost". Its columns are: "city", "price", "rooms"/],
    [{ decimal: ';' }, /decimal must be/],
    [{ delimiter: '"' }, /delimiter must be/],
    [{ missing: 'NA' }, /missing must be a list/],
    [{ header: 9 }, /line 9: there are no column names/],
    [{ encoding: 'utf-9' }, /utf-9/],
  ])('the options %j', async (options, message) => {
    await expect(read(CLEAN, options)).rejects.toThrow(message);
  });

  test('a file that is absent or cut short', async () => {
    await expect(readTable(`${fileOf('')}.gz`)).rejects.toThrow(/Cannot read .*ENOENT/);
    await expect(readTable(fileOf(gzipSync(CLEAN).subarray(0, 30), 'a.csv.gz'))).rejects.toThrow(/cut short/);
  });
});

describe('encodings', () => {
  test.each([
    ['utf-16le', Buffer.from('\uFEFFa,b\nZürich,1\n', 'utf16le')],
    ['utf-16be', Buffer.from('\uFEFFa,b\nZürich,1\n', 'utf16le').swap16()],
    ['windows-1252', Buffer.from('a,b\nZürich,1\n', 'latin1')],
  ])('%s is refused by name, and read when asked for', async (encoding, bytes) => {
    await expect(read(bytes)).rejects.toThrow(/is not UTF-8 text. It may be UTF-16 .*Windows-1252.* option encoding/);
    expect(valuesOf(await read(bytes, { encoding }))).toEqual({ a: ['Zürich'], b: [1] });
  });

  test('UTF-16 without a byte order mark is refused too', async () => {
    for (const text of [CLEAN, 'a\n1\n']) await expect(read(Buffer.from(text, 'utf16le'))).rejects.toThrow(/UTF-16/);
  });
});

describe('size', () => {
  test('characters, quotes and line ends survive the seams between pieces', async () => {
    // Rows of 17 bytes put each of their bytes last in some piece of 65,536.
    const text = `a,b\r\n${'"é""\r\n€x",12\r\n'.repeat(70_000)}`;
    const table = await read(text);
    expect(table.categories('a').labels).toEqual(['é"\n€x']);
    expect(table.numbers('b')).toBeInstanceOf(Float64Array);
    expect(new Set(table.numbers('b'))).toEqual(new Set([12]));
    expect([table.length, table.lines.at(-1)]).toEqual([70_000, 140_000]);
  });

  test('a late cell still decides the whole column', async () => {
    const text = linesOf('a;b', 3000, (i) => `${(1 + i / 1000).toFixed(3)};x`);
    const numbers = (await read(`${text}1.000.000;x\n`)).numbers('a');
    expect([numbers[1], numbers[2999], numbers[3000]]).toEqual([1001, 3999, 1e6]);
    await expect(read(`${text}oops;x\n`)).rejects.toThrow(/line 3002: "oops" in column "a"/);
  });

  // The bad byte at the end is never reached, so the refusal came early.
  test.each<[string, string, RegExp]>([
    ['a cell', `a,b\n1,${'x'.repeat(1_000_001)}\n`, /line 2: the cell "xxx.*limit of 1,000,000 characters/],
    ['an open quote', `a,b\n1,"${'x'.repeat(8_100_000)}`, /line 2: the row is over the limit of 8,000,000/],
    ['columns', `${'a,'.repeat(20_000)}a\n`, /line 1: .*limit of 20,000 columns/],
    ['categories', linesOf('a,b', 10_001, (i) => `k${i},1`), /line 10002: "k10000" .*limit of 10,000 categories/],
  ])('the limit on %s', async (_, text, message) => {
    const bytes = Buffer.concat([Buffer.from(text + '\n'.repeat(1_200_000)), Buffer.of(0xff)]);
    await expect(read(bytes, { types: { a: 'category' } })).rejects.toThrow(message);
  });
});

describe('formatCsv', () => {
  test('text that a spreadsheet would run stays text, and numbers stay numbers', () => {
    expect(formatCsv([['=1+1', ' @x', '-2+3', '+a\nb', 'a;=1', '-2.5', -1e-7, 'a,"b"']])).toBe(
      `"'=1+1","' @x","'-2+3","'+a\nb","a;=1",-2.5,-1e-7,"a,""b"""\n`,
    );
  });

  test('any cells come back from readTable', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab ,;|"\n\té'), maxLength: 6 }).map((text) => `x${text}x`);
    const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(rows, async (written) => {
      const table = await read(formatCsv([['p', 'q', 'r'], ...written]), { keepCells: true });
      expect(written.map((_, row) => table.cells(row))).toEqual(written);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
