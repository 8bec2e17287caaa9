import { stat } from 'node:fs/promises';
import { DataLoader, type Tensor } from '@x/train';
import { imageFiles, imageTransform, listImages } from '@x/train/images';
import { formatCsv } from '@x/train/table';
import { outputOf } from '../../run-folder.ts';
import type { Task } from '../../task.ts';
import { likeliest } from '../classes.ts';
import { withAdapter } from './base.ts';
import { decodingOf, SCALING, type ImagesState } from './data.ts';
import { ignoredNote } from './pictures.ts';
import type { Pixels } from './pixels.ts';

async function picturesAt(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const { files, ignored } = await listImages(path);
  if (files.length === 0) throw new Error(`${path} has no PNG or JPEG files.`);
  for (const note of ignoredNote(ignored)) console.error(note);
  return files;
}

export const predictPictures: Task['predict'] = {
  description: "print each picture's likeliest class, as CSV",

  addFlags(command) {
    command
      .argument('<paths...>', 'PNG or JPEG files, or folders of them')
      .option('--invert', 'swap dark and light: MNIST and its kin are light on black')
      .option('--lenient', 'accept files about which the decoder only warns');
  },

  async run({ tf, model, settings, dataState }, command) {
    const { invert, lenient } = command.opts<{ invert?: true; lenient?: true }>();
    const { classes, dims, background } = dataState as ImagesState;
    const [height, width, channels] = dims as [number, number, 1 | 3];
    const files = (await Promise.all(command.args.map(picturesAt))).flat();
    const pictures = imageFiles(files, new Int32Array(files.length), {
      size: [height, width],
      channels,
      ...decodingOf(dataState as ImagesState),
      background: invert ? 255 - background : background,
      lenient,
    });
    const forward =
      'imageOptions' in model
        ? withAdapter(tf, dims, model, settings.pixels as Pixels).forward
        : (x: Tensor) => outputOf(model, x);
    const scale = imageTransform(SCALING);
    const loader = new DataLoader(pictures, {
      batchSize: 8,
      shard: false,
      transform: ({ x }, context) =>
        scale({ x: invert ? { ...x, data: x.data.map((value) => 255 - value) } : x }, context),
    });

    const rows: (string | number)[][] = [];
    for await (const { x } of loader) {
      const odds = tf.tidy(() => tf.softmax(forward(tf.tensor(x.data, [...x.shape]))).arraySync());
      for (const probabilities of odds as number[][]) {
        rows.push([files[rows.length]!, ...likeliest(classes, probabilities)]);
      }
    }
    process.stdout.write(formatCsv([['file', 'class', 'probability'], ...rows]));
  },
};
