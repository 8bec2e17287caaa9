import { runProgram } from './run-program.ts';

export interface Probe {
  version: string;
  usesGpu: boolean;
}

const PROBE = `
try {
  const binding = require(process.argv[1]);
  const two = binding.createTensor([], binding.TF_FLOAT, new Float32Array([2]));
  const float = { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT };
  const [sum] = binding.executeOp('AddV2', [float], [two, two], 1);
  if (binding.tensorDataSync(sum.id)[0] !== 4) throw new Error('It computes wrong results.');
  console.log(JSON.stringify({ version: binding.TF_Version, usesGpu: binding.isUsingGpuDevice() }));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}`;

/** Runs one op on a compiled addon. That takes a process of its own, as a library that does not suit may crash it. */
export async function probeBinding(binding: string): Promise<Probe> {
  const env = { ...process.env, TF_CPP_MIN_LOG_LEVEL: '2', TF_FORCE_GPU_ALLOW_GROWTH: 'true' };
  const output = await runProgram(process.execPath, ['--input-type=commonjs', '-e', PROBE, binding], { env }).catch(
    (error: Error) => Promise.reject(new Error(`The addon does not run: ${error.message}`)),
  );
  return JSON.parse(output) as Probe;
}
