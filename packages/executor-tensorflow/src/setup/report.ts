import { ADDON, currentInstallation, findAddon } from './addon-package.ts';
import { SETUP_COMMAND, setupHome } from './installation.ts';
import { findCompiler, micromambaVersion } from './machine.ts';
import { type Probe, probeBinding } from './probe-binding.ts';

/** What is installed and what is missing. It changes nothing. */
export async function report(): Promise<{ isReady: boolean; rows: Record<string, string> }> {
  const installation = currentInstallation();
  const addon = findAddon();
  let probe: Probe | undefined;
  let library = 'missing';
  if (installation) {
    try {
      probe = await probeBinding(installation.binding);
      library = `${probe.version} (${installation.origin}) in ${installation.libtensorflow}`;
    } catch (error) {
      library = `broken. ${(error as Error).message}`;
    }
  }

  const isReady = Boolean(probe && addon);
  const rows = {
    'Native TensorFlow': isReady
      ? `ready, on the ${probe?.usesGpu ? 'GPU' : 'CPU'}`
      : `not ready. Run \`${SETUP_COMMAND}\`.`,
    libtensorflow: library,
    [ADDON]: addon ?? 'missing; set-up fetches it',
    micromamba: micromambaVersion() ?? "missing; needed for conda-forge's builds",
    'C++ compiler': findCompiler() ?? 'missing; needed unless the stock installer is used',
    'Set-up folder': setupHome(),
  };
  return { isReady, rows };
}
