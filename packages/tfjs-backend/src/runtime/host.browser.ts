export const onnxFolders = (): string[] => [];

export const environmentVariable = (): undefined => undefined;

export const ownCores = (): number =>
  (globalThis as { navigator?: { hardwareConcurrency?: number } }).navigator?.hardwareConcurrency ?? 1;
