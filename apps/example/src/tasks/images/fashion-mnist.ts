import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { TypedArray } from '@x/train';
import { download } from '@x/train/download';

/** Fashion-MNIST is by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research, under the MIT licence. */
export const FASHION_ADDRESS = 'http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/';
export const FASHION_FOLDER = join('.cache', 'fashion-mnist');

const SHA256_OF_FILES = {
  'train-images-idx3-ubyte.gz': '3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84',
  'train-labels-idx1-ubyte.gz': 'a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845',
  't10k-images-idx3-ubyte.gz': '346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073',
  't10k-labels-idx1-ubyte.gz': '67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5',
};
const SHA256_OF_TRAINING_LABELS = '657fbd221bfc9f4198cc14b5619cc33ec57c58dd0e47af4d99d6650759e869a7';
const CLASSES = 'T-shirt/top,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot'.split(',');

export async function downloadFashionMnist(address: string): Promise<void> {
  for (const [name, digest] of Object.entries(SHA256_OF_FILES)) {
    await download(`${address.replace(/\/$/, '')}/${name}`, join(FASHION_FOLDER, name), {
      checksum: `sha256:${digest}`,
    });
  }
}

/** IDX files have no class names, and MNIST's have the same file names, so the labels tell the data sets apart. */
export function fashionClasses(trainingLabels: TypedArray): string[] | undefined {
  return createHash('sha256').update(trainingLabels).digest('hex') === SHA256_OF_TRAINING_LABELS ? CLASSES : undefined;
}
