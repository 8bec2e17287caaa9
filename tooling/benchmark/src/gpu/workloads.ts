import { resNet } from '../models.ts';
import { workloads, type Workload } from '../workloads.ts';

/** The benchmark's models, and two that are large enough to keep a GPU busy. */
export const gpuWorkloads: Record<string, Workload> = {
  ...workloads,
  'resnet-18': {
    ...workloads.resnet,
    makeModel: (sizes) => resNet(sizes, [1, 1, 2, 2, 4, 4, 8, 8]),
    batchSize: 256,
    width: 64,
  },
  'transformer-512': { ...workloads.gpt, batchSize: 32, shape: [256], width: 512, depth: 6 },
};
