import { join } from 'node:path';
import { classIn, trainingClasses } from './class-folders.ts';
import { imageFiles, type ImageDataset } from './image-files.ts';
import { checkImageOptions, type ImageOptions } from './image-options.ts';
import { listImages } from './list-images.ts';

/** How `imageFolder` labels and decodes. */
export interface ImageFolderOptions extends ImageOptions {
  /**
   * The classes in the order of their labels. By default they are the folders, sorted. A folder such as `val` or `test`
   * takes those of the `train` beside it.
   */
  classes?: readonly string[];
}

/** The pictures of a folder that holds a folder for each class. */
export interface ImageFolder extends ImageDataset {
  /** The name of each label's class. */
  readonly classes: readonly string[];
  /** Files that were left out: those that are not PNG or JPEG, and pictures outside the class folders. */
  readonly ignored: readonly string[];
}

const OTHER_FORMAT = /\.(avif|bmp|gif|hei[cf]|p[bgp]m|tiff?|webp)$/i;

/** A dataset of the PNG and JPEG files under `folder`. Each one's class is the subfolder that it is in or below. */
export async function imageFolder(folder: string, options: ImageFolderOptions = {}): Promise<ImageFolder> {
  checkImageOptions('imageFolder', options, ['classes']);
  const { classes: given, ...imageOptions } = options;
  const classOf = (file: string): string | undefined => classIn(folder, file);
  const list = await listImages(folder);
  const files = list.files.filter(classOf);
  const names = files.map((file) => classOf(file)!);
  const found = new Set(names);

  const lost = list.ignored.find((file) => OTHER_FORMAT.test(file) && classOf(file) && !found.has(classOf(file)!));
  if (lost) {
    throw new Error(
      `The class "${classOf(lost)}" has no PNG or JPEG files, only others such as ${lost}. Convert them.`,
    );
  }
  if (files.length === 0) {
    const example = join(folder, 'cat', '1.jpg');
    throw new Error(`${folder} has no class folders with PNG or JPEG files. Arrange the pictures as in ${example}.`);
  }
  const classes = given ?? (await trainingClasses(folder, found)) ?? [...found];
  const labelOf = new Map(classes.map((name, label) => [name.normalize(), label]));
  if (labelOf.size < classes.length) throw new RangeError(`classes names a class twice: ${classes.join(', ')}.`);
  const unknown = [...found].find((name) => !labelOf.has(name));
  if (unknown !== undefined) {
    const which = `${given ? 'the' : "the training folder's"} classes ${classes.join(', ')}`;
    throw new Error(`${join(folder, unknown)} is none of ${which}. Rename it or remove it.`);
  }
  const labels = names.map((name) => labelOf.get(name)!);
  const ignored = [...list.ignored, ...list.files.filter((file) => !classOf(file))];
  return Object.assign(imageFiles(files, labels, imageOptions), { classes: [...classes], ignored });
}
