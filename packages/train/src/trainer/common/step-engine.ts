import type { DataModule } from '@x/datamodule';
import { Engine, type EngineStep } from '@x/events';
import { getRuntime, tensorScope, withRandomStep } from '@x/tfjs-backend';

type Step<Output> = EngineStep<unknown, Output>;

/** The engine of one stage. A batch goes through the DataModule in use, if any, and then to the step. */
export function stepEngine<Output>(
  stage: 'train' | 'evaluate' | 'predict',
  step: Step<Output>,
  currentModule: () => DataModule | undefined,
): Engine<unknown, Output> {
  const run = withTransfer(step, currentModule);
  return new Engine(stage === 'predict' ? run : drawingByIteration(stage, run), { scope: tensorScope() });
}

/** A step whose random draws, those of its own code too, follow from its iteration and from `stage`. */
function drawingByIteration<Output>(stage: 'train' | 'evaluate', step: Step<Output>): Step<Output> {
  return (engine, batch) => {
    const { iteration } = engine.state;
    return withRandomStep(stage === 'train' ? [iteration] : [iteration, 0], () => step(engine, batch));
  };
}

function withTransfer<Output>(step: Step<Output>, currentModule: () => DataModule | undefined): Step<Output> {
  const { device } = getRuntime();
  return (engine, batch) => {
    const module = currentModule();
    if (!module) return step(engine, batch);
    const run = (moved: unknown): Output | PromiseLike<Output> => step(engine, (engine.state.batch = moved));
    const moved = module.transferBatchToDevice(batch, device);
    return moved instanceof Promise ? moved.then(run) : run(moved);
  };
}
