import { Accuracy, AdamW, cosineAnnealingLR, crossEntropy, Events, readCheckpoint, Trainer } from '@x/train';
import { useRuntime, weightState, type LoggerState } from '@x/train';
import { EPOCHS, SIDE, type Device, type News, type Progress } from '../messages.ts';
import { CurveLogger } from './curve-logger.ts';
import { loadDigits } from './digits.ts';
import { buildNetwork } from './network.ts';
import { blaming, codeOf } from './problems.ts';

const NAMES: Record<string, string> = { wasm: 'WebAssembly', webgpu: 'WebGPU' };

export interface Session {
  /** Trains from the newest checkpoint, as soon as no other tab does. */
  train(): Promise<void>;
  /** Shows the newest checkpoint, and trains nothing. */
  show(): Promise<void>;
  pause(): void;
  read(pixels: Float32Array): Promise<void>;
}

/** Builds the model and its Trainer. `dir` is the folder of its checkpoints, in the browser's storage. */
export async function openSession(device: Device, dir: string, tell: (news: News) => void): Promise<Session> {
  const [runtime, { train, val }] = await Promise.all([
    useRuntime({ device }).catch(blaming('device')),
    loadDigits().catch(blaming('digits')),
  ]);
  const model = buildNetwork(runtime.tf);
  const logger = new CurveLogger(train.length!);
  const trainer = new Trainer({
    model,
    optimizer: new AdamW({ lr: 0.01 }),
    loss: crossEntropy(),
    schedule: cosineAnnealingLR({ tMax: EPOCHS }),
    metrics: { accuracy: new Accuracy() },
    loggers: [logger],
    checkpoint: { dir, resume: true, everyEpochs: 1, everySeconds: 2 },
  });

  let phase: Progress['phase'] | undefined;
  let [step, resumedAt] = [0, 0];
  function report(now: Progress['phase']): void {
    const threads = runtime.provider === 'wasm' && runtime.threads! > 1 ? `, ${runtime.threads} threads` : '';
    const executor =
      (NAMES[runtime.provider ?? ''] ?? 'Plain JavaScript') + (trainer.isCompiled ? ', compiled' : '') + threads;
    tell({ type: 'progress', phase: (phase = now), step, resumedAt, executor, ...logger.curves });
  }

  let drawing: Float32Array | undefined;
  async function readDrawing(): Promise<void> {
    if (!drawing) return;
    const x = { data: drawing, shape: [1, SIDE, SIDE, 1] };
    drawing = undefined;
    const logits = [...(await trainer.predict([{ x }])).data];
    const odds = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
    tell({ type: 'chances', chances: odds.map((odd) => odd / odds.reduce((sum, other) => sum + other)) });
  }

  /** Reading needs no lock. There may be no checkpoint yet, or the other tab may just have replaced it. */
  async function loadNewest(): Promise<void> {
    const saved = await readCheckpoint(dir).catch((error) =>
      codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
    );
    if (!saved) return;
    await weightState(model).loadStateDict(saved.state.model as never);
    trainer.logger.loadStateDict(saved.state.logger as LoggerState);
    step = saved.iteration;
  }

  const pausing = new AbortController();
  /** Says whether this tab had its turn. */
  async function fitUnlessInUse(): Promise<boolean> {
    try {
      const { status, iteration } = await trainer.fit(train, { val, maxEpochs: EPOCHS, signal: pausing.signal });
      step = iteration;
      report(status === 'success' ? 'done' : 'paused');
      return true;
    } catch (error) {
      if (codeOf(error) !== 'EBUSY') throw error;
      await loadNewest();
      report(pausing.signal.aborted ? 'paused' : 'waiting');
      return false;
    }
  }
  trainer.on(Events.STARTED, ({ state }) => ((step = resumedAt = state.iteration), report('training')));
  // While it trains, a drawing waits for the gap between two steps.
  trainer.on(Events.ITERATION_COMPLETED, ({ state }) => ((step = state.iteration), report('training'), readDrawing()));

  let queue: Promise<unknown> = Promise.resolve();
  /** Runs tasks one at a time. One that fails does not stop those after it. */
  function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = queue.then(task);
    queue = result.catch(() => {});
    return result;
  }

  return {
    async train() {
      while (!(await inTurn(fitUnlessInUse)) && !pausing.signal.aborted);
    },
    show: () => inTurn(loadNewest).then(() => report(logger.curves.accuracy.length < EPOCHS ? 'paused' : 'done')),
    pause() {
      pausing.abort();
      if (phase === 'waiting') report('paused');
    },
    read: (pixels) => ((drawing = pixels), inTurn(readDrawing)),
  };
}
