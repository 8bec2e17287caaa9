import { getRank } from '@x/distributed';

/** Says it once for the job, not once for each rank. */
export function warn(message: string): void {
  if (getRank() === 0) console.warn(message);
}
