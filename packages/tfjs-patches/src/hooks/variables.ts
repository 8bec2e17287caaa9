import * as tf from '@tensorflow/tfjs';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';

const OWN_DATA = Symbol('dataId');
type Variable = tf.Variable & { [OWN_DATA]: object };

/** Every use of a tensor goes through its `dataId`, so one accessor serves all readers of a variable. */
export function hookVariables(): void {
  const { prototype } = tf.Variable;
  const engine = tf.engine();
  Object.defineProperty(prototype, 'dataId', {
    get(this: Variable): object {
      return hooks.readVariable(this) ?? this[OWN_DATA];
    },
    set(this: Variable, dataId: object) {
      this[OWN_DATA] = dataId;
    },
  });
  for (const variable of Object.values(engine.registeredVariables)) {
    const { dataId } = variable;
    Reflect.deleteProperty(variable, 'dataId');
    variable.dataId = dataId;
  }

  // tfjs reads only data that some tensor holds, and a stand-in may be held by none.
  for (const read of ['data', 'dataSync'] as const) {
    wrap(
      prototype as unknown as Record<typeof read, () => unknown>,
      read,
      (stock) =>
        function () {
          const variable = this as unknown as tf.Variable;
          if (!hooks.readVariable(variable)) return stock.call(this);
          const holder = tf.clone(variable);
          try {
            return holder[read]();
          } finally {
            holder.dispose();
          }
        },
    );
  }
  wrap(
    prototype,
    'assign',
    (stock) =>
      function (value) {
        if (value === this) return;
        // tfjs's own method words the error.
        if (value.dtype !== this.dtype || !tf.util.arraysEqual(value.shape, this.shape)) return stock.call(this, value);
        hooks.assignVariable(this, value, () => stock.call(this, value));
      },
  );
  wrap(
    engine,
    'makeVariable',
    (stock) =>
      (initial, ...rest) =>
        hooks.makeVariable(initial, (value) => stock.call(engine, value, ...rest)),
  );
  wrap(
    engine,
    'disposeVariable',
    (stock) => (variable) => hooks.disposeVariable(variable, () => stock.call(engine, variable)),
  );
}
