import { PbfWriter } from 'pbf';
import { cudaToolkit } from './cuda-wheels.ts';

const FLAGS = {
  // An exact resume needs the same bits on every run.
  xla_gpu_deterministic_ops: true,
  // The fast maximum and minimum drop NaN.
  xla_gpu_enable_fast_min_max: false,
  xla_cpu_enable_fast_min_max: false,
};

/** These only win back speed that determinism costs, so a version of XLA that has dropped one may do without them. */
const TUNING = {
  // Otherwise a scatter takes one row at a time.
  xla_gpu_enable_scatter_determinism_expander: true,
  // Determinism turns off XLA's search for good tiles for its own matrix products. cuBLAS needs no search.
  xla_gpu_enable_triton_gemm: false,
};

/** The bytes of a CompileOptionsProto for one device. A flag that `XLA_FLAGS` names is left to the user. */
export function compileOptions(plugin: string, { tuned = true } = {}): Uint8Array {
  const pbf = new PbfWriter();
  const message = (field: number, write: () => void): void => pbf.writeMessage(field, write, undefined);
  message(3 /* executable_build_options */, () => {
    pbf.writeVarintField(1 /* device_ordinal */, -1);
    pbf.writeVarintField(4 /* num_replicas */, 1);
    pbf.writeVarintField(5 /* num_partitions */, 1);
  });
  const flags = { ...FLAGS, ...(tuned && TUNING), xla_gpu_cuda_data_dir: cudaToolkit(plugin) };
  for (const [name, value] of Object.entries(flags)) {
    if (value === undefined || process.env.XLA_FLAGS?.includes(name)) continue;
    message(7 /* env_option_overrides */, () => {
      pbf.writeStringField(1, name);
      message(2, () => (typeof value === 'string' ? pbf.writeStringField(1, value) : pbf.writeBooleanField(2, value)));
    });
  }
  return pbf.finish();
}
