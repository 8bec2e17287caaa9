import { needsNode } from '@x/platform';

export const startNative = needsNode('Native TensorFlow', 'Choose another device.');
