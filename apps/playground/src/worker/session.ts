import { Accuracy, AdamW, cosineAnnealingLR, crossEntropy, Events, Trainer, useRuntime } from '@x/train';
import { EPOCHS, SIDE, type Device, type News, type Progress } from '../messages.ts';
import { CurveLogger } from './curve-logger.ts';
import { loadDigits } from './digits.ts';

const NAMES = { wasm: 'WebAssembly', webgpu: 'WebGPU', native: 'CPU', cpu: 'CPU', none: 'Plain JavaScript' };

export interface Session {
  train(): Promise<void>;
  pause(): void;
  read(pixels: Float32Array): Promise<void>;
}

/** Builds the model and its Trainer. `dir` is the folder of its checkpoints, in the browser's storage. */
export async function openSession(device: Device, dir: string, tell: (news: News) => void): Promise<Session> {
  const [runtime, { train, val }] = await Promise.all([useRuntime({ device }), loadDigits()]);
  const { layers, sequential } = runtime.tf;
  const logger = new CurveLogger(train.length!);
  const trainer = new Trainer({
    model: sequential({
      layers: [
        layers.conv2d({ inputShape: [SIDE, SIDE, 1], filters: 16, kernelSize: 3, padding: 'same', activation: 'relu' }),
        layers.conv2d({ filters: 32, kernelSize: 3, activation: 'relu' }),
        layers.maxPooling2d({ poolSize: 2 }),
        layers.flatten(),
        layers.dropout({ rate: 0.2 }),
        layers.dense({ units: 10 }),
      ],
    }),
    optimizer: new AdamW({ lr: 0.01 }),
    loss: crossEntropy(),
    schedule: cosineAnnealingLR({ tMax: EPOCHS }),
    metrics: { accuracy: new Accuracy() },
    loggers: [logger],
    checkpoint: { dir, resume: true, everyEpochs: 1, everySeconds: 2 },
  });

  let resumedAt: number | undefined;
  const report = (phase: Progress['phase']): void => {
    const step = trainer.engine.state.iteration;
    const executor = NAMES[runtime.provider ?? 'none'] + (trainer.isCompiled ? ', compiled' : '');
    tell({ type: 'progress', phase, step, resumedAt: (resumedAt ??= step), executor, ...logger.curves });
  };

  let fitting: AbortController | undefined;
  let drawing: Float32Array | undefined;
  const readDrawing = async (): Promise<void> => {
    if (!drawing) return;
    const x = { data: drawing, shape: [1, SIDE, SIDE, 1] };
    drawing = undefined;
    const logits = [...(await trainer.predict([{ x }])).data];
    const odds = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
    tell({ type: 'chances', chances: odds.map((odd) => odd / odds.reduce((sum, other) => sum + other)) });
  };
  trainer.on(Events.STARTED, () => report('training'));
  // While it trains, a drawing waits for the gap between two steps.
  trainer.on(Events.ITERATION_COMPLETED, () => (report('training'), readDrawing()));

  let queue = Promise.resolve();
  const inTurn = (task: () => Promise<void>): Promise<void> => (queue = queue.then(task));
  const fit = async (signal: AbortSignal): Promise<void> => {
    const { status } = await trainer.fit(train, { val, maxEpochs: EPOCHS, signal });
    report(status === 'success' ? 'done' : 'paused');
  };
  return {
    train: () => ((fitting = new AbortController()), inTurn(fit.bind(null, fitting.signal))),
    pause: () => fitting?.abort(),
    read: (pixels) => ((drawing = pixels), inTurn(readDrawing)),
  };
}
