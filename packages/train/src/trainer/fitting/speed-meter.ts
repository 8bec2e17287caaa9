import { isNdArray, type NdArray } from '@x/collections';
import { getWorldSize } from '@x/distributed';
import { Events, type Engine, type EngineStep } from '@x/events';
import type { Logger } from '@x/logger';

const LOG_EVERY_MS = 10_000;

/** Measures samples and tokens a second, over the time of fetching batches and training on them. */
export class SpeedMeter {
  #startedAt = 0;
  #isWarm = false;
  #batch = { samples: 0, tokens: 0 };
  #total = { samples: 0, tokens: 0, ms: 0 };

  /** Counts batches inside the step, since a batch that a handler has read cannot be recycled. */
  counting<Output>(step: EngineStep<unknown, Output>): EngineStep<unknown, Output> {
    return (engine, batch) => {
      this.#batch = { samples: firstArrayIn(batch)?.shape[0] ?? 0, tokens: countTokens(batch) };
      return step(engine, batch);
    };
  }

  /** Attach it first, so that validation and checkpoints are no part of the time. */
  attach(engine: Engine, logger: Logger): void {
    const handler = { name: 'measureSpeed' };
    const log = (): void | Promise<void> => {
      const { samples, tokens, ms } = this.#total;
      this.#total = { samples: 0, tokens: 0, ms: 0 };
      if (samples === 0 || ms === 0) return;
      // Each rank has an equal slice of a batch.
      const rateOf = (count: number): number => (1000 * count * getWorldSize()) / ms;
      const speed = { samples: rateOf(samples), tokens: tokens > 0 ? rateOf(tokens) : undefined };
      return logger.logSpeed(speed, { step: engine.state.iteration });
    };
    const endStep = (): void | Promise<void> => {
      // The first step is compiled, which says nothing of the others.
      if (!this.#isWarm) return void (this.#isWarm = true);
      this.#total.samples += this.#batch.samples;
      this.#total.tokens += this.#batch.tokens;
      this.#total.ms += performance.now() - this.#startedAt;
      if (this.#total.ms >= LOG_EVERY_MS) return log();
    };
    engine.on(Events.GET_BATCH_STARTED, () => void (this.#startedAt = performance.now()), handler);
    engine.on(Events.ITERATION_COMPLETED, endStep, handler);
    engine.on(Events.EPOCH_COMPLETED, log, handler);
    engine.on(Events.TERMINATE, log, handler);
  }
}

/** An NdArray or a tensor. A batch's arrays lie at most a few levels down. */
function firstArrayIn(value: unknown, depth = 3): { shape: readonly number[] } | undefined {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return undefined;
  if ('shape' in value && Array.isArray(value.shape)) return value as NdArray;
  for (const part of depth > 0 ? Object.values(value) : []) {
    const found = firstArrayIn(part, depth - 1);
    if (found) return found;
  }
  return undefined;
}

/** Tokens are `input_ids` without their padding, or an `x` of ids that has a target at each place. */
function countTokens(batch: unknown): number {
  const { x = batch, y } = (batch ?? {}) as { x?: unknown; y?: unknown };
  const { input_ids: ids, attention_mask: mask } = (x ?? {}) as Record<string, unknown>;
  if (isNdArray(mask)) return (mask.data as Int32Array).reduce((sum, flag) => sum + Number(flag), 0);
  if (isNdArray(ids)) return ids.data.length;
  const isSequence = isNdArray(x) && isNdArray(y) && x.shape.length === 2 && String(x.shape) === String(y.shape);
  return isSequence && x.data instanceof Int32Array ? x.data.length : 0;
}
