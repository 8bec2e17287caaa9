/** TensorFlow.js as a program imports it by itself. */
export * as stock from '@tensorflow/tfjs';
