// For the other packages of @x/train. Nothing here is kept from one release to the next.
export { broadcastShapes } from './core/shapes.ts';
export { cellActivations } from './ops/composites/cells.ts';
export { dropoutThreshold, philox, PHILOX } from './ops/composites/random.ts';
