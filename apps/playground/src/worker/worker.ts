// A worker opens the saved run once. To go on after a pause or an error, the page starts a new one, which reads the
// newest checkpoint, whichever tab wrote it.
import { removeCheckpoints } from '@x/train';
import type { News, Request } from '../messages.ts';
import { codeOf, explain } from './problems.ts';
import { openSession, type Session } from './session.ts';

const tell = (news: News): void => postMessage(news);
let opening: Promise<Session>;

async function answer(request: Request): Promise<void> {
  if (request.type === 'start') opening = openSession(request.device, request.dir, tell);
  const session = await opening;
  if (request.type === 'read') return session.read(request.pixels);
  if (request.type === 'pause') return session.pause();
  if (request.intent === 'restart') await removeCheckpoints(request.dir).catch(tellIfInUse);
  return request.intent === 'show' ? session.show() : session.train();
}

function tellIfInUse(error: Error): void {
  if (codeOf(error) !== 'EBUSY') throw error;
  tell({ type: 'notice', message: 'Nothing was deleted, because another tab was training this run.' });
}

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  answer(data).catch((error: Error) => {
    console.error(error);
    tell({ type: 'error', message: explain(error) });
  });
});
