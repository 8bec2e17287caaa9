import { allocate, type Elements, type Type } from '@x/graph';
import { PbfWriter } from 'pbf';
import { cApi } from './c-api.ts';
import { Code } from './signatures.ts';
import { checkLength, sizeInMemory } from './sizes.ts';

/** The address of a tensor, or of a variable, in the library. */
export type Handle = number;

/** A variable of this name is not shared by name, and lives as long as its handle. */
const ANONYMOUS = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

/** Ops that have no GPU kernel run on the CPU, and TensorFlow's own folding is off, as our passes have run. */
function configuration(): Uint8Array {
  const pbf = new PbfWriter();
  pbf.writeBooleanField(7, true);
  pbf.writeMessage(10, () => pbf.writeMessage(3, () => pbf.writeVarintField(3, -1), null), null);
  return pbf.finish();
}

/** An eager context of TensorFlow: tensors, variables, and functions that take both. */
export class Context {
  readonly #api = cApi();
  readonly #address: number;

  constructor() {
    const api = this.#api;
    const [options, config] = [api.TFE_NewContextOptions(), configuration()];
    api.checked(api.TFE_ContextOptionsSetConfig, options, config, config.length);
    this.#address = api.checked(api.TFE_NewContext, options);
  }

  upload({ dtype, shape }: Type, elements: Elements): Handle {
    checkLength(elements, sizeInMemory({ dtype, shape }));
    const api = this.#api;
    const tensor = api.TF_AllocateTensor(
      Code[dtype],
      BigInt64Array.from(shape, BigInt),
      shape.length,
      elements.byteLength,
    );
    try {
      if (elements.length > 0) api.write(api.TF_TensorData(tensor), elements);
      return api.checked(api.TFE_NewTensorHandle, tensor);
    } finally {
      api.TF_DeleteTensor(tensor);
    }
  }

  download(type: Type, handle: Handle): Elements {
    const [api, length] = [this.#api, sizeInMemory(type)];
    const tensor = api.checked(api.TFE_TensorHandleResolve, handle);
    const elements = length > 0 ? api.read(api.TF_TensorData(tensor), type.dtype, length) : allocate(type);
    api.TF_DeleteTensor(tensor);
    return elements;
  }

  free(handles: readonly Handle[]): void {
    for (const handle of handles) this.#api.TFE_DeleteTensorHandle(handle);
  }

  newVariable({ dtype, shape }: Type): Handle {
    const api = this.#api;
    return this.#execute('VarHandleOp', 1, (op) => {
      api.TFE_OpSetAttrType(op, 'dtype', Code[dtype]);
      api.checked(api.TFE_OpSetAttrShape, op, 'shape', BigInt64Array.from(shape, BigInt), shape.length);
      api.TFE_OpSetAttrString(op, 'shared_name', ANONYMOUS, ANONYMOUS.length);
    })[0]!;
  }

  /** Reads a variable, or with a `value` assigns it. */
  access({ dtype }: Type, variable: Handle, value?: Handle): Handle[] {
    const api = this.#api;
    return this.#execute(value ? 'AssignVariableOp' : 'ReadVariableOp', value ? 0 : 1, (op) => {
      api.TFE_OpSetAttrType(op, 'dtype', Code[dtype]);
      for (const input of value ? [variable, value] : [variable]) api.checked(api.TFE_OpAddInput, op, input);
    });
  }

  addFunction(definition: Uint8Array): void {
    this.#api.checked(this.#api.TFE_ContextAddFunctionDef, this.#address, definition, definition.length);
  }

  removeFunction(name: string): void {
    this.#api.checked(this.#api.TFE_ContextRemoveFunction, this.#address, name);
  }

  call(name: string, args: BigUint64Array, results: number): Handle[] {
    const api = this.#api;
    return this.#execute(name, results, (op) => api.checked(api.TFE_OpAddInputList, op, args, args.length));
  }

  #execute(name: string, count: number, describe: (op: number) => void): Handle[] {
    const api = this.#api;
    const op = api.checked(api.TFE_NewOp, this.#address, name);
    try {
      describe(op);
      const results = new BigUint64Array(count + 1);
      api.checked(api.TFE_Execute, op, results, Int32Array.of(count));
      return Array.from(results.subarray(0, count), Number);
    } finally {
      api.TFE_DeleteOp(op);
    }
  }
}
