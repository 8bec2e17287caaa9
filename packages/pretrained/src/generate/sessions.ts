import { unwrap, type Pretrained } from '../model/pretrained-model.ts';
import { Session } from './session.ts';

/** Attention reads the whole cache, so it has room for a power of two of tokens, and no more than that. */
const LEAST_CAPACITY = 512;
const MAX_IDLE = 3;

/** Each model's sessions that no call is using, the latest last. */
const idle = new WeakMap<Pretrained, Session[]>();

/** Lends `use` a session with room for `length` tokens in each row. It is kept for later calls, which then compile nothing. */
export async function withSession<Result>(
  model: Pretrained,
  rows: number,
  length: number,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const capacity = Math.max(LEAST_CAPACITY, 2 ** Math.ceil(Math.log2(length)));
  const { variables } = unwrap('generate', model).model;
  if (!idle.has(model)) idle.set(model, []);
  const sessions = idle.get(model)!;
  const place = sessions.findIndex(
    (each) => each.rows === rows && each.capacity === capacity && each.variables === variables,
  );
  const session = place >= 0 ? sessions.splice(place, 1)[0]! : new Session(model, rows, capacity);
  try {
    const result = await use(session);
    if (sessions.push(session) > MAX_IDLE) sessions.shift()!.dispose();
    return result;
  } catch (error) {
    // Its cache may hold NaN, which no mask hides.
    session.dispose();
    throw error;
  }
}
