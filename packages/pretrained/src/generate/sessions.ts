import { partsOf, unwrap, type Pretrained, type PretrainedModel } from '../model/pretrained-model.ts';
import type { Decoder } from '../parts/architecture.ts';
import { Session } from './session.ts';

/** Attention reads the whole cache, so it has room for a power of two of tokens, and no more than that. */
const LEAST_CAPACITY = 512;
const MAX_ROWS = 16;
const MAX_IDLE = 4;
/** What one cache may take, unless a single row needs more, and also all that are kept together. */
const MAX_BYTES = 2 ** 30;

/** Each model's sessions that no call is using, the latest last. */
const idle = new WeakMap<PretrainedModel, Session[]>();

const capacityFor = (length: number): number => Math.max(LEAST_CAPACITY, 2 ** Math.ceil(Math.log2(length)));

function bytesOf(model: PretrainedModel, tokens: number): number {
  const { layers, heads, width } = (partsOf(model).body as Decoder).cacheShape;
  return 2 * tokens * layers * heads * width * Float32Array.BYTES_PER_ELEMENT;
}

/** How many rows of up to `length` tokens may run together. */
export const rowsFor = (model: PretrainedModel, length: number): number =>
  Math.max(1, Math.min(MAX_ROWS, Math.floor(MAX_BYTES / bytesOf(model, capacityFor(length)))));

/** Lends `use` a session with room for `length` tokens in each row. It is kept for later calls, which then compile nothing. */
export async function withSession<Result>(
  given: Pretrained,
  rows: number,
  length: number,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const [{ model }, capacity] = [unwrap('generate', given), capacityFor(length)];
  if (!idle.has(model)) idle.set(model, []);
  const sessions = idle.get(model)!;
  partsOf(model).onDispose = () => sessions.splice(0).forEach((session) => session.dispose());
  const place = sessions.findIndex((each) => each.serves(given) && each.rows === rows && each.capacity === capacity);
  const session = place >= 0 ? sessions.splice(place, 1)[0]! : new Session(given, rows, capacity);
  try {
    return await use(session);
  } finally {
    if (session.isSpoilt) session.dispose();
    else sessions.push(session);
    const bytes = (): number => sessions.reduce((sum, each) => sum + bytesOf(model, each.rows * each.capacity), 0);
    while (sessions.length > MAX_IDLE || (sessions.length > 1 && bytes() > MAX_BYTES)) sessions.shift()!.dispose();
  }
}
