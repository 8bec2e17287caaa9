import { join } from 'node:path';
import { useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { importOnnx } from '../../src/index.ts';
import { oracle } from './oracle/oracle.ts';

await useRuntime({ device: 'cpu', threads: 1 });

/** The exporter looks up Swin's table of relative positions beforehand, and what it stores is trained. */
const FOLDED = { swin: 2 * (2 * 16 * 16 - 2 * 49) };

test.each([
  [
    'torchscript',
    'albert roberta deberta mpnet modernbert t5 whisper clip vit dinov2 swin convnextv2 torchvision_vit reused gated clones',
  ],
  ['dynamo', 'albert clip gemma reused gated'],
])(
  "%s's files of common architectures leave no role open, and train as many numbers as PyTorch",
  async (exporter, names) => {
    const folder = scratchDir();
    const printed = await oracle('export_roles.py', folder, exporter, ...names.split(' '));
    const counts = JSON.parse(printed.trim().split('\n').at(-1));
    for (const name of names.split(' ')) {
      const open = [];
      const isWeight = (tensor, guess) => (guess === undefined && open.push(tensor), guess);
      const { variables } = await importOnnx(join(folder, `${name}.onnx`), { isWeight });
      const trained = Object.values(variables).reduce((sum, { trainable, size }) => sum + (trainable ? size : 0), 0);
      expect.soft([open, trained], name).toEqual([[], counts[name] + (FOLDED[name] ?? 0)]);
    }
  },
);
