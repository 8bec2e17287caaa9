export { imageFiles } from './image-files.ts';
export { imageFolder } from './image-folder.ts';
export { imagesWithMasks } from './images-with-masks.ts';
export { listImages } from './list-images.ts';
export { readImage } from './read-image.ts';
