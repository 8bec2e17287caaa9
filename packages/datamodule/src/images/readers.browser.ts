import { needsNode } from '@x/platform';

const INSTEAD = 'Draw the pictures on a canvas, and give their pixels to inMemory.';

export const imageFiles = needsNode('imageFiles', INSTEAD);
export const imageFolder = needsNode('imageFolder', INSTEAD);
export const imagesWithMasks = needsNode('imagesWithMasks', INSTEAD);
export const listImages = needsNode('listImages', INSTEAD);
export const readImage = needsNode('readImage', INSTEAD);
