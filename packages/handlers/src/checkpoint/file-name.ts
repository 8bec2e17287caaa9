/** The serial number counts saves. It orders the files, since one iteration can be saved twice. */
export const fileName = (serial: number, iteration: number): string =>
  `checkpoint-${String(serial).padStart(6, '0')}-iteration-${iteration}.safetensors`;

export function parseFileName(name: string): { serial: number; iteration: number } | undefined {
  const match = /^checkpoint-(\d{6,15})-iteration-(\d{1,16})\.safetensors$/.exec(name);
  return match ? { serial: Number(match[1]), iteration: Number(match[2]) } : undefined;
}
