import { baseName, isFolder, joinPath, listFolder } from '@x/platform';
import { isFolderOfShards } from '../read/source.ts';
import { quote, quoteAll } from '../wording.ts';

const MAX_DEPTH = 8;
const PARQUET = /\.parquet$/i;
const JSON_RECORDS = /\.(?:jsonl?|ndjson)(?:\.gz)?$/i;
/** Hidden files, Spark's markers, and what Hugging Face writes about a data set. */
const NOT_DATA = /^[._]|^(?:dataset_infos?|dataset_dict|state)\.json$/;
const NUMBERED = /^(.*)[-.](\d{5})-of-(\d{5})/;
const SPLIT = /(?<![a-z])(?:train(?:ing)?|test(?:ing)?|val(?:id|idation)?|dev|eval(?:uation)?)(?![a-z])/;

/** The paths of the files below `folder`, in parts. */
async function walk(folder: string, depth: number): Promise<string[][]> {
  const names = (await listFolder(folder)).filter((name) => !NOT_DATA.test(name));
  const found: string[][] = [];
  for (const name of names.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const path = joinPath(folder, name);
    if (!(await isFolder(path).catch(() => false))) found.push([name]);
    else if (depth < MAX_DEPTH) for (const parts of await walk(path, depth + 1)) found.push([name, ...parts]);
  }
  return found;
}

/** The split that a file's name or folder shows, such as `train`, or the empty string. */
function splitOf(parts: readonly string[]): string {
  const named = NUMBERED.exec(parts.at(-1)!)?.[1];
  const word = named?.split(/[-.]/).findLast((part) => SPLIT.test(part.toLowerCase()));
  if (word) return word;
  return parts.map((part) => SPLIT.exec(part.toLowerCase())?.[0]).findLast(Boolean) ?? named ?? '';
}

function checkComplete(folder: string, files: readonly string[]): void {
  const sets = files.map((file) => NUMBERED.exec(baseName(file))).filter((match) => match !== null);
  const other = sets.find((match) => Number(match[3]) !== sets.length);
  if (!other) return;
  throw new Error(
    `${folder} has ${sets.length} of the shards, but ${quote(other.input)} is one of ${Number(other[3])}. ` +
      'Fetch those that are missing and remove those of other sets, or give one file.',
  );
}

/** The files of the data set at `path`, in order. It never joins different splits, which would train on test data. */
export async function listShards(path: string, split: string | undefined): Promise<string[]> {
  if (!(await isFolderOfShards(path))) {
    if (split === undefined) return [path];
    throw new Error(`The option split chooses among the files of a folder, but ${path} is no folder.`);
  }
  const all = await walk(path, 0);
  const kind = [PARQUET, JSON_RECORDS].find((pattern) => all.some((parts) => pattern.test(parts.at(-1)!)));
  if (!kind) throw new Error(`Cannot read ${path}: it is a folder without Parquet or JSON files. Give a file's path.`);
  const data = all.filter((parts) => kind.test(parts.at(-1)!));
  const splits = [...new Set(data.map(splitOf))];
  if (split === undefined ? splits.length > 1 : !splits.includes(split)) {
    throw new Error(`${path} has the splits ${quoteAll(splits)}. Choose one of them with the option split.`);
  }
  const chosen = data.filter((parts) => split === undefined || splitOf(parts) === split);
  const folders = [...new Set(chosen.map((parts) => joinPath(path, ...parts.slice(0, -1))))];
  if (folders.length > 1) {
    throw new Error(`${path} has data in several folders: ${quoteAll(folders, 4)}. Give the path of one.`);
  }
  const files = chosen.map((parts) => joinPath(path, ...parts));
  checkComplete(path, files);
  return files;
}
