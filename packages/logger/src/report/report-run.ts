import type { RunDetails } from '../core/run-details.ts';
import type { Curve } from './curve.ts';

/** All that the page shows of one run. */
export interface ReportRun {
  name: string;
  curves: Map<string, Curve>;
  details: RunDetails;
}
