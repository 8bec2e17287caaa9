export { LrScheduleHandler, type LrScheduleHandlerOptions, type SteppableScheduler } from './lr-schedule-handler.ts';
export { LrScheduler, type LrSchedulerStateDict } from './lr-scheduler.ts';
export type { SchedulableOptimizer } from './optimizer-rates.ts';
export {
  ReduceLROnPlateau,
  type ReduceLROnPlateauOptions,
  type ReduceLROnPlateauStateDict,
} from './reduce-lr-on-plateau.ts';
export { chainedScheduler, sequentialLR } from './schedules/combinators.ts';
export { cosineAnnealingLR, cosineAnnealingWarmRestarts, warmupCosineSchedule } from './schedules/cosines.ts';
export { cyclicLR, oneCycleLR } from './schedules/cycles.ts';
export {
  constantLR,
  exponentialLR,
  lambdaLR,
  linearLR,
  multiStepLR,
  polynomialLR,
  stepLR,
} from './schedules/factors.ts';
export type { Schedule } from './schedules/schedule.ts';
