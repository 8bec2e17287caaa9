// What a report's file holds as JSON. The writer and the page's script share these types, and nothing else.

export interface Point {
  step: number;
  value: number;
}

/** For each point that stands for several values: how many, from which steps, and their extremes. */
export interface Spans {
  counts: number[];
  firstSteps: number[];
  lastSteps: number[];
  mins: number[];
  maxes: number[];
}

export interface PageCurve {
  name: string;
  /** In rising order. */
  steps: number[];
  values: number[];
  spans: Spans | null;
  lastStep: number;
  /** Text, because JSON has no NaN. */
  lastValue: string;
  lowest: Point | null;
  highest: Point | null;
  nonFinite: { count: number; firstStep: number };
  nonPositive: number;
}

/** Where some steps lie on another axis. Neither list ever falls. */
export interface Ruler {
  steps: number[];
  places: number[];
}

export interface PageBest extends Point {
  metric: string;
  epoch?: number;
  /** From the page's folder. */
  checkpoint?: string;
}

export interface PageMatrix {
  name: string;
  step: number;
  labels: string[];
  /** The counts, or a picture's data address if there are too many to read. */
  cells: number[][] | string;
}

export interface PageRun {
  name: string;
  /** Null where the logs do not say. */
  progress: { status: string; reason?: string; endStep?: number; heardAt: number; nextWithinMs: number } | null;
  lastStep: number | null;
  best: PageBest | null;
  epochs: Ruler | null;
  seconds: Ruler | null;
  hyperparams: [string, string | number | boolean][];
  curves: PageCurve[];
  matrices: PageMatrix[];
}

export interface PageData {
  title: string;
  /** Milliseconds since 1970. */
  writtenAt: number;
  /** How often the file is written again, or null if it is not. */
  refreshMs: number | null;
  runs: PageRun[];
}
