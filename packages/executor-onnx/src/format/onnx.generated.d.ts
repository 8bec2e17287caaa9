import type { PbfReader, PbfWriter } from 'pbf';
import type { OnnxModel, OnnxTensor } from './messages.ts';

export function readModel(pbf: PbfReader): OnnxModel;
export function readTensor(pbf: PbfReader): OnnxTensor;
export function writeModel(model: OnnxModel, pbf: PbfWriter): void;
