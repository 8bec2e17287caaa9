import { engine, retain } from '../base/engine.ts';
import { wrap } from '../base/patch.ts';
import { gradients } from './gradients.ts';

/** Replaces the engine's methods. Every copy of tfjs's ops in the process goes through this one engine. */
export function installTape(): void {
  engine().gradients = gradients;
  engine().saveTensorsForBackwardMode = (tensors) => tensors.map((tensor) => tensor && retain(tensor));
  // With their attributes on it, two tapes can be compared.
  wrap(
    engine(),
    'addTapeNode',
    (stock) =>
      function (name, inputs, outputs, gradient, saved, attrs) {
        stock.call(this, name, inputs, outputs, gradient, saved, attrs);
        this.state.activeTape!.at(-1)!.attrs = attrs;
      },
  );
}
