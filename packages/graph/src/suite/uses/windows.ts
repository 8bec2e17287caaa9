import { floats, withNaN, withSome, type Make } from '../samples.ts';
import { each, outputOf, type Use, type Uses } from './use.ts';

const convolutions = (): Use[] => [
  [[floats(2, 7, 6, 3), floats(3, 2, 3, 4)], { strides: [1, 1], pad: 'valid', depthwise: false }],
  [[floats(2, 7, 6, 3), floats(3, 3, 3, 5)], { strides: [2, 1], pad: 'same', depthwise: false }],
  [[floats(1, 7, 6, 3), floats(3, 3, 3, 2)], { strides: [2, 2], pad: 'same', depthwise: true }],
  [[floats(1, 4, 5, 3, 2), floats(2, 3, 2, 2, 3)], { strides: [1, 2, 1], pad: 'valid', depthwise: false }],
  [[withNaN(17, 1, 5, 5, 2), floats(2, 2, 2, 3)], { strides: [1, 1], pad: 'valid', depthwise: false }],
  [[floats(0, 4, 4, 2), floats(2, 2, 2, 3)], { strides: [1, 1], pad: 'same', depthwise: false }],
];

const poolings = (make: Make): Use[] =>
  ['max', 'mean'].flatMap((kind): Use[] => [
    [[make(2, 7, 6, 3)], { kind, window: [2, 2], strides: [2, 2], pad: 'valid' }],
    [[make(1, 7, 6, 17)], { kind, window: [3, 2], strides: [2, 1], pad: 'same' }],
    [[make(1, 4, 5, 4, 2)], { kind, window: [2, 3, 2], strides: [2, 1, 2], pad: 'valid' }],
    [[make(0, 4, 4, 2)], { kind, window: [2, 2], strides: [2, 2], pad: 'valid' }],
  ]);

const resizes = (): Use[] =>
  ['bilinear', 'nearest'].flatMap((method) =>
    each(
      () => [floats(2, 4, 5, 3)],
      { method, size: [8, 3], alignCorners: false, halfPixelCenters: false },
      { method, size: [7, 9], alignCorners: true, halfPixelCenters: false },
      { method, size: [3, 10], alignCorners: false, halfPixelCenters: true },
    ),
  );

/** The ops that slide over pictures. */
export const windows = {
  conv: convolutions,
  convBias: () => convolutions().map((use) => [[...use[0], floats(outputOf('conv', use)[0]!.shape.at(-1)!)], use[1]]),
  convInputGrad: () =>
    convolutions().map((use) => [[...outputOf('conv', use), use[0][1]!], { ...use[1], shape: use[0][0]!.shape }]),
  convFilterGrad: () =>
    convolutions().map((use) => [[use[0][0]!, ...outputOf('conv', use)], { ...use[1], shape: use[0][1]!.shape }]),
  pool: () => [
    ...poolings(floats),
    ...poolings((...shape) => withSome(NaN, 3, ...shape)),
    ...poolings((...shape) => withSome(Infinity, 3, ...shape)),
  ],
  poolGrad: () => poolings(floats).map((use) => [[...use[0], ...outputOf('pool', use)], use[1]]),
  resize: resizes,
  resizeGrad: () => resizes().map((use) => [outputOf('resize', use), { ...use[1], size: [4, 5] }]),
} satisfies Uses;
