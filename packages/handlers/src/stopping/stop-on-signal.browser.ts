import { needsNode } from '@x/platform';

export const StopOnSignal = needsNode('StopOnSignal', 'To stop a run, give it an AbortSignal.');
