// What a report's file holds as JSON. The writer and the page's script share these types.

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
  /**
   * The values behind points that stand for several, for a zoomed chart to show. A chunk is base64 of raw deflate of
   * 64-bit floats: the differences between its steps, and then its values.
   */
  chunks: string[];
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
  /** The most confused first. */
  pairs: { truth: string; predicted: string; count: number; share: number }[];
}

export interface PageTable {
  name: string;
  step: number;
  columns: string[];
  rows: string[][];
}

/** What a sweep made of a run. */
export interface PageTrial {
  score: number | null;
  /** From the page's folder. */
  checkpoint?: string;
}

/** A sweep's verdict, which the page shows and never works out again. */
export interface PageRanking {
  metric: string;
  mode: 'min' | 'max';
  /** The epochs of a trial that trained to the end. */
  epochs: number;
  /** `runs` are the names of the winner's logs on the page. */
  winner: (PageTrial & { name: string; params: [string, string][]; runs: string[] }) | null;
}

export interface PageRun {
  name: string;
  /** The number of its colour, which it keeps when other runs join. */
  serial: number;
  /** Null where the logs do not say. */
  progress: {
    status: string;
    reason?: string;
    endStep?: number;
    weights?: string;
    heardAt: number;
    nextWithinMs: number;
  } | null;
  lastStep: number | null;
  best: PageBest | null;
  trial: PageTrial | null;
  /** The training loss of a run that ended far worse than it began. */
  divergence: { metric: string; first: number; highest: number; last: number | null } | null;
  speed: { samples: number; tokens?: number } | null;
  epochs: Ruler | null;
  seconds: Ruler | null;
  hyperparams: [string, string | number | boolean][];
  curves: PageCurve[];
  matrices: PageMatrix[];
  tables: PageTable[];
}

export interface PageData {
  title: string;
  /** Milliseconds since 1970. */
  writtenAt: number;
  /** How often the file is written again, or null if it is not. */
  refreshMs: number | null;
  runs: PageRun[];
  ranking: PageRanking | null;
}
