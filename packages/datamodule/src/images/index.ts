export { imageFiles, imageFolder, listImages, readImage } from '#platform/images/readers';
export type { ResizeFilter } from './filters.ts';
export type { ImageDataset, ImageSample } from './image-files.ts';
export type { ImageFolder, ImageFolderOptions } from './image-folder.ts';
export type { ImageOptions, ImageSize } from './image-options.ts';
export { imageTransform, type ImageTransform } from './image-transform.ts';
export { resizeImage } from './resize.ts';
export type { ImageTransformOptions } from './transform-options.ts';
export type { ImageList } from './list-images.ts';
