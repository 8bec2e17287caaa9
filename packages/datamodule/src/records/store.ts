import { describePlace, openSource, parseJson, scanRecords } from '@x/tables/internal';

/** The records of one file, by their numbers. */
export interface Store {
  readonly length: number;
  read(index: number): { place: string; value(): unknown };
}

/** Holds a file's records in memory, and checks them all. */
export async function storeInMemory(file: string): Promise<Store> {
  const [values, places]: [unknown[], number[]] = [[], []];
  for await (const records of scanRecords(await openSource(file))) {
    for (const record of records) {
      values.push('row' in record ? record.row : parseJson(record.bytes, () => describePlace(file, record.place)));
      places.push(record.place);
    }
  }
  return {
    length: values.length,
    read: (index) => ({ place: describePlace(file, places[index]!), value: () => values[index] }),
  };
}
