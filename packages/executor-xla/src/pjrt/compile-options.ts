import { PbfWriter } from 'pbf';
import { cudaToolkit } from './cuda-wheels.ts';

const FLAGS = {
  // An exact resume needs the same bits on every run. Without the second flag, such a scatter takes one row at a time.
  xla_gpu_deterministic_ops: true,
  xla_gpu_enable_scatter_determinism_expander: true,
  // The fast maximum and minimum drop NaN.
  xla_gpu_enable_fast_min_max: false,
  xla_cpu_enable_fast_min_max: false,
};

/** The bytes of a CompileOptionsProto for one device. A flag that `XLA_FLAGS` names is left to the user. */
export function compileOptions(plugin: string): Uint8Array {
  const pbf = new PbfWriter();
  const message = (field: number, write: () => void): void => pbf.writeMessage(field, write, undefined);
  message(3 /* executable_build_options */, () => {
    pbf.writeVarintField(1 /* device_ordinal */, -1);
    pbf.writeVarintField(4 /* num_replicas */, 1);
    pbf.writeVarintField(5 /* num_partitions */, 1);
  });
  for (const [name, value] of Object.entries({ ...FLAGS, xla_gpu_cuda_data_dir: cudaToolkit(plugin) })) {
    if (value === undefined || process.env.XLA_FLAGS?.includes(name)) continue;
    message(7 /* env_option_overrides */, () => {
      pbf.writeStringField(1, name);
      message(2, () => (typeof value === 'string' ? pbf.writeStringField(1, value) : pbf.writeBooleanField(2, value)));
    });
  }
  return pbf.finish();
}
