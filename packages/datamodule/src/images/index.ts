export { imageFiles, type ImageDataset, type ImageSample } from './image-files.ts';
export { imageFolder, type ImageFolder, type ImageFolderOptions } from './image-folder.ts';
export type { ImageOptions, ImageSize } from './image-options.ts';
export { imageTransform, type ImageTransform, type ImageTransformOptions } from './image-transform.ts';
export { listImages, type ImageList } from './list-images.ts';
export { readImage } from './read-image.ts';
