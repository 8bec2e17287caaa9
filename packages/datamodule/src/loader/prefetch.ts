const CLOSING_MILLISECONDS = 1000;

/** A stream that is being read ahead closes only when its next sample comes, which for a live one may be never. */
async function close(jobs: Generator | AsyncGenerator): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const patience = new Promise((resolve) => (timer = setTimeout(resolve, CLOSING_MILLISECONDS)));
  await Promise.race([jobs.return(undefined), patience]).finally(() => clearTimeout(timer));
}

/** Maps `jobs` through `make`, in order, with up to `ahead` results under way beyond the one asked for. */
export async function* prefetch<Job, Batch>(
  open: (signal: AbortSignal) => Generator<Job> | AsyncGenerator<Job>,
  make: (job: Job) => Promise<Batch>,
  ahead: number,
): AsyncGenerator<Batch> {
  const closing = new AbortController();
  const jobs = open(closing.signal);
  const start = async (): Promise<{ batch: Batch } | undefined> => {
    const next = await jobs.next();
    return next.done || closing.signal.aborted ? undefined : { batch: await make(next.value) };
  };
  const queue: ReturnType<typeof start>[] = [];
  try {
    for (;;) {
      while (queue.length <= ahead) {
        const result = start();
        // A failure is thrown when its batch's turn comes, or never if the pass ends before then.
        result.catch(() => {});
        queue.push(result);
      }
      const result = await queue.shift();
      if (!result) return;
      yield result.batch;
    }
  } finally {
    closing.abort();
    await close(jobs);
  }
}
