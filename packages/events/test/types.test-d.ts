import { expectTypeOf, test } from 'vitest';
import { anyOf, defineEvent, Engine, Events, type AnyEngine } from '../src/index.ts';

const [scored, named, plain] = [defineEvent<number>('scored'), defineEvent<string>('named'), defineEvent('plain')];
const engine = new Engine(
  async ({ state }, batch: { x: number[] }) => {
    expectTypeOf(state.best).toEqualTypeOf<number>();
    return { loss: batch.x.length };
  },
  { state: { best: Infinity } },
);

test('the batch, the output and added fields are inferred', async () => {
  expectTypeOf(engine).toEqualTypeOf<Engine<{ x: number[] }, { loss: number }, { best: number }>>();
  expectTypeOf(new Engine((_engine, batch: string) => batch.length)).toEqualTypeOf<Engine<string, number>>();
  expectTypeOf(engine).toExtend<AnyEngine>();
  expectTypeOf((await engine.run([{ x: [1] }])).best).toEqualTypeOf<number>();
});

test('the batch and the output are optional, except at events that always have them', () => {
  engine.on(Events.ITERATION_COMPLETED({ every: 2 }), ({ state }) => {
    expectTypeOf(state.output).toEqualTypeOf<{ loss: number }>();
    expectTypeOf(state.batch.x).toEqualTypeOf<number[]>();
    state.best = state.output.loss;
  });
  engine.on(Events.ITERATION_STARTED, ({ state }) => {
    expectTypeOf(state.batch).toEqualTypeOf<{ x: number[] }>();
    expectTypeOf(state.output).toEqualTypeOf<{ loss: number } | undefined>();
  });
  engine.on(anyOf(Events.STARTED, Events.ITERATION_COMPLETED), ({ state }) => {
    expectTypeOf(state.batch).toEqualTypeOf<{ x: number[] } | undefined>();
  });
  engine.on([Events.STARTED, Events.ITERATION_COMPLETED], ({ state }) => {
    expectTypeOf(state.batch).toEqualTypeOf<{ x: number[] } | undefined>();
  });
  engine.on(Events.COMPLETED, (any: AnyEngine) => any.terminate());
});

test('payloads follow their events, through filters and unions', async () => {
  engine.on(scored({ once: [1, 2] }), (_engine, payload) => expectTypeOf(payload).toEqualTypeOf<number>());
  engine.on(anyOf(scored, anyOf(named)), (_engine, payload) => expectTypeOf(payload).toEqualTypeOf<number | string>());
  engine.on(Events.EXCEPTION_RAISED, (_engine, error) => expectTypeOf(error).toBeUnknown());
  await engine.fire(scored, 1);
  engine.fireSync(plain);
  {
    using handle = engine.on(plain, () => {});
    expectTypeOf(handle.remove).toEqualTypeOf<() => void>();
  }
  engine.loadStateDict(engine.stateDict());
  engine.loadStateDict({ maxEpochs: 2, epochLength: 2, epoch: 1 });
});

test('misuse does not compile', async () => {
  // @ts-expect-error the wrong kind of batch
  await engine.run(['text']);
  // @ts-expect-error the wrong kind of batch
  engine.setData([1]);
  // @ts-expect-error an unknown option
  await engine.run([], { epochs: 2 });
  // @ts-expect-error the wrong payload
  await engine.fire(scored, 'one');
  // @ts-expect-error no payload
  engine.fireSync(scored);
  // @ts-expect-error a filtered event cannot be fired
  engine.fireSync(plain({ every: 2 }));
  // @ts-expect-error a handler for another payload
  engine.on(scored, (_engine, payload: string) => payload);
  // @ts-expect-error a name is not an event
  engine.on('STARTED', () => {});
  // @ts-expect-error once does not mix with every
  Events.STARTED({ once: 1, every: 2 });
  // @ts-expect-error a second filter
  Events.STARTED({ every: 2 })({ once: 1 });
  // @ts-expect-error an async filter
  Events.STARTED({ eventFilter: async () => true });
  // @ts-expect-error an unknown field
  engine.state.worst = 1;
  // @ts-expect-error a field that is the engine's
  new Engine(() => {}, { state: { epoch: 1 } });
  // @ts-expect-error both positions
  engine.loadStateDict({ maxEpochs: 2, epochLength: 2, epoch: 1, iteration: 2 });
});
