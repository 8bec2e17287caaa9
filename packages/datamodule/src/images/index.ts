export { imageFiles, imageFolder, imageTransform, listImages, readImage } from '#platform/images/readers';
export type { ImageDataset, ImageSample } from './image-files.ts';
export type { ImageFolder, ImageFolderOptions } from './image-folder.ts';
export type { ImageOptions, ImageSize } from './image-options.ts';
export type { ImageTransform, ImageTransformOptions } from './image-transform.ts';
export type { ImageList } from './list-images.ts';
