import { customGrad } from './custom-grad.ts';
import { engine, retain, type EngineInternals } from './engine.ts';
import { gradients } from './gradients.ts';
import { tidy } from './scopes.ts';

/** Replaces the engine's methods. Every copy of tfjs's ops in the process goes through this one engine. */
export function installTape(): void {
  const replacements: Partial<EngineInternals> = {
    gradients,
    customGrad,
    tidy,
    saveTensorsForBackwardMode: (tensors) => tensors.map((tensor) => tensor && retain(tensor)),
  };
  Object.assign(engine(), replacements);
}
