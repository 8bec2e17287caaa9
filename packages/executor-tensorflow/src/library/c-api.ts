import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { DType, Elements } from '@x/graph';
import type * as Koffi from 'koffi';
import { currentInstallation } from '../setup/addon-package.ts';
import { SETUP_COMMAND } from '../setup/installation.ts';
import { shieldFromSignals } from './shield-from-signals.ts';

/** The functions of TensorFlow's C API that we call: the result's type, and then the arguments'. */
const FUNCTIONS = {
  TF_NewStatus: 'pointer',
  TF_GetCode: 'int pointer',
  TF_Message: 'str pointer',
  TF_NewGraph: 'pointer',
  TF_GraphGetOpDef: 'void pointer str array pointer',
  TF_AllocateTensor: 'pointer int array int size_t',
  TF_TensorData: 'pointer pointer',
  TF_DeleteTensor: 'void pointer',
  TFE_NewContextOptions: 'pointer',
  TFE_ContextOptionsSetConfig: 'void pointer array size_t pointer',
  TFE_NewContext: 'pointer pointer pointer',
  TFE_ContextAddFunctionDef: 'void pointer array size_t pointer',
  TFE_ContextRemoveFunction: 'void pointer str pointer',
  TFE_NewTensorHandle: 'pointer pointer pointer',
  TFE_TensorHandleResolve: 'pointer pointer pointer',
  TFE_DeleteTensorHandle: 'void pointer',
  TFE_NewOp: 'pointer pointer str pointer',
  TFE_OpAddInputList: 'void pointer array int pointer',
  TFE_OpAddInput: 'void pointer pointer pointer',
  TFE_OpSetAttrType: 'void pointer str int',
  TFE_OpSetAttrShape: 'void pointer str array int pointer',
  TFE_OpSetAttrString: 'void pointer str str size_t',
  TFE_Execute: 'void pointer array array pointer',
  TFE_DeleteOp: 'void pointer',
};

/** Pointers travel as numbers, and typed arrays by their address. */
const C_TYPES: Record<string, string | undefined> = { pointer: 'uintptr_t', array: 'void *' };

const ELEMENTS = { float32: 'float', complex64: 'float', int32: 'int32_t', bool: 'uint8_t' };

type Call = (...args: (number | string | ArrayBufferView)[]) => number;

export type CApi = Record<keyof typeof FUNCTIONS, Call> & {
  /** Calls a function whose last argument is a status, and throws if that is not OK. */
  checked(call: Call, ...args: Parameters<Call>): number;
  read(address: number, dtype: DType, length: number): Elements;
  write(address: number, elements: Elements): void;
};

let loaded: CApi | undefined;

/** libtensorflow, which is loaded at first use. The addon, if it is loaded too, shares it. */
export function cApi(): CApi {
  return (loaded ??= load());
}

function load(): CApi {
  const installation = currentInstallation();
  if (!installation) throw new Error(`Native TensorFlow is not set up. Run \`${SETUP_COMMAND}\`.`);
  shieldFromSignals();
  const koffi: typeof Koffi = createRequire(import.meta.url)('koffi');
  const file = `${process.platform === 'win32' ? '' : 'lib'}tensorflow${koffi.extension}`;
  const library = koffi.load(join(installation.libtensorflow, 'lib', file));
  const entries = Object.entries(FUNCTIONS).map(([name, signature]) => {
    const [result, ...args] = signature.split(' ').map((type) => C_TYPES[type] ?? type);
    return [name, library.func(name, result!, args)];
  });
  const api = Object.fromEntries(entries) as CApi;
  const status = api.TF_NewStatus();
  api.checked = (call, ...args) => {
    const result = call(...args, status);
    if (api.TF_GetCode(status) !== 0) throw new Error(String(api.TF_Message(status)));
    return result;
  };
  // Both copy. A view of the memory would be freed only when the event loop runs.
  api.read = (address, dtype, length) => koffi.decode(BigInt(address), ELEMENTS[dtype], length) as Elements;
  api.write = (address, { buffer, byteOffset, byteLength }) =>
    koffi.encode(BigInt(address), 'uint8_t', new Uint8Array(buffer, byteOffset, byteLength), byteLength);
  return api;
}
