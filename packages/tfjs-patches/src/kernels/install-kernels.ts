import * as tf from '@tensorflow/tfjs';
import type { KernelRepair, StockKernel } from './family.ts';

const asTensor = (output: tf.TensorInfo): tf.Tensor =>
  output instanceof tf.Tensor ? output : tf.engine().makeTensorFromTensorInfo(output);

/** Puts the repairs that serve a backend in tfjs's kernel registry, each in front of the kernel that it mends. */
export function installKernels(repairs: KernelRepair[], backendName: string): void {
  for (const repair of repairs) {
    const serves =
      repair.backend === 'executor' ? backendName !== 'cpu' : (repair.backend ?? backendName) === backendName;
    if (!serves) continue;
    const kernelName = repair.name;
    const original = tf.getKernel(kernelName, backendName) as tf.KernelConfig | undefined;
    // Registering over a kernel prints a warning.
    if (original) tf.unregisterKernel(kernelName, backendName);

    const kernelFunc: tf.KernelFunc = (call) => {
      const stock: StockKernel = (inputs = call.inputs, attrs = call.attrs) => {
        const output = original?.kernelFunc({ ...call, inputs, attrs } as typeof call) as tf.TensorInfo;
        return (Array.isArray(output) ? output.map(asTensor) : asTensor(output)) as tf.Tensor;
      };
      return tf.tidy(() => repair.run(call.inputs, call.attrs, stock));
    };
    tf.registerKernel({ kernelName, backendName, kernelFunc });
  }
}
