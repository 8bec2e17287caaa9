import cliProgress from 'cli-progress';

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
}

export type Bar = Pick<cliProgress.SingleBar, 'start' | 'update' | 'stop'>;

export const defaultStream = (): Stream => process.stderr;

/** A line that is redrawn in place, if `stream` is a terminal. */
export function createBar(stream: Stream, hasLength: () => boolean): Bar | undefined {
  if (!stream.isTTY || process.env.TERM === 'dumb') return undefined;
  const format: cliProgress.GenericFormatter = (style, { progress }, { label, details }) =>
    [label, hasLength() && cliProgress.Format.BarFormat(progress, style), details].filter(Boolean).join(' ');
  // Line wrap and the cursor stay as they are, so that a kill leaves the terminal in order.
  const style = { format, barsize: 20, linewrap: true, hideCursor: false, gracefulExit: false, clearOnComplete: true };
  const options = { ...style, stream: stream as NodeJS.WritableStream, fps: 30 };
  return new cliProgress.SingleBar(options, cliProgress.Presets.shades_classic);
}
