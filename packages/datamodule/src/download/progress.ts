import cliProgress from 'cli-progress';

/** How far a download has come. */
export interface DownloadProgress {
  /** Bytes so far. */
  received: number;
  /** Bytes in all, if the server said. */
  total: number | undefined;
}

export interface ProgressDisplay {
  update(progress: DownloadProgress): void;
  stop?(): void;
}

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);

/** A line on stderr: redrawn on a terminal, repeated now and then in a log. */
export function progressBar(name: string): ProgressDisplay {
  const bar = new cliProgress.SingleBar({
    format({ barsize = 0 }, { value }, { total }: DownloadProgress) {
      if (!total) return `Downloading ${name}: ${megabytes(value)} MB`;
      const bar = '='.repeat(Math.min(1, value / total) * barsize).padEnd(barsize);
      return `Downloading ${name}: ${megabytes(value)} of ${megabytes(total)} MB [${bar}]`;
    },
    barsize: 20,
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: null,
  });
  return {
    update(progress) {
      if (!bar.isActive) bar.start(Number.MAX_SAFE_INTEGER, progress.received, progress);
      else bar.update(progress.received, progress);
    },
    stop: () => bar.stop(),
  };
}
