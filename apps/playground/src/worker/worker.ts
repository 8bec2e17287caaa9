import type { News, Request } from '../messages.ts';
import { openSession, type Session } from './session.ts';

const tell = (news: News): void => postMessage(news);
let opening: Promise<Session>;

async function answer(request: Request): Promise<void> {
  if (request.type === 'start') opening = openSession(request.device, request.dir, tell);
  const session = await opening;
  if (request.type === 'read') return session.read(request.pixels);
  return request.type === 'pause' ? session.pause() : session.train();
}

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  answer(data).catch((error: Error) => tell({ type: 'error', message: error.message }));
});
