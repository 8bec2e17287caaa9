import type { RunDetails } from '../core/run-details.ts';
import type { ProgressRecord } from '../core/run-progress.ts';
import type { Curve } from './curve.ts';

/** All that the page shows of one run. */
export interface ReportRun {
  name: string;
  /** The number of its colour. */
  serial: number;
  /** Where the path of its best checkpoint starts. */
  dir: string;
  curves: Map<string, Curve>;
  details: RunDetails;
  /** The first release's logs have none. */
  progress: ProgressRecord | undefined;
}
