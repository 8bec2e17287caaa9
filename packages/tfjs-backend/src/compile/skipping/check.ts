// A wrong skip would corrupt training without an error, so X_TRAIN_CHECK_SKIPPING=1 turns on a checking mode. That mode
// runs skippable code in full, and compares its effects with the cached ones.
import type { Elements } from '@x/graph';
import { peekingAtDraws } from '../../random/stream.ts';
import type { FeedSource, Recording } from '../recording/recording.ts';
import { PseudoOp, same, type TraceNode } from '../recording/trace.ts';

export const checking = { isOn: globalThis.process?.env?.X_TRAIN_CHECK_SKIPPING === '1' };

/** A region's effects other than its nodes and feeds. Each key is the effect's name in an error message. */
type Effects = Record<string, unknown>;

/**
 * Notes that a skip from here would jump to the node `to` with these feeds. Run the code in full, and then call the
 * returned function, which throws if the code did anything else.
 */
export function expectSkip(
  call: Recording,
  to: TraceNode,
  feedSources: readonly FeedSource[],
): (cached: Effects, recorded: Effects) => void {
  const [from, firstFeed, feeds] = [call.node, call.feeds.length, peekAtFeeds(call, feedSources)];
  return (cached, recorded) => {
    const start = from.trace().length;
    const nodes = call.node.trace().slice(start);
    const difference =
      (call.fallbackReason && `the code cannot be a graph, as ${call.fallbackReason}`) ||
      differenceInNodes(to.trace().slice(start), nodes) ||
      differenceInFeeds(feeds, call.feeds.slice(firstFeed), nodes) ||
      differenceInEffects(cached, recorded);
    if (difference) throw new Error(`A skip would have been stale: ${difference}. Its cache key misses a change.`);
  };
}

/** Reads feeds without side effects: live feeds advance step counts and random draws, so those are rolled back. */
function peekAtFeeds(call: Recording, feedSources: readonly FeedSource[]): Elements[] {
  const [firstFeed, firstUndo] = [call.feeds.length, call.undo.length];
  peekingAtDraws(() => call.feedFrom(feedSources));
  for (const undo of call.undo.splice(firstUndo)) undo();
  return call.feeds.splice(firstFeed);
}

function differenceInNodes(cached: TraceNode[], recorded: TraceNode[]): string | undefined {
  let index = 0;
  while (index < cached.length && cached[index] === recorded[index]) index++;
  if (index === cached.length && index === recorded.length) return undefined;
  const [was, is] = [describe(cached[index]), describe(recorded[index])];
  return `the cache has ${was} where the code records ${was === is ? 'that op on other inputs' : is}`;
}

function differenceInFeeds(cached: Elements[], recorded: Elements[], nodes: TraceNode[]): string | undefined {
  const feeds = nodes.filter(({ op }) => op === PseudoOp.feed);
  for (const [place, elements] of recorded.entries()) {
    const index = elements.findIndex((value, at) => !Object.is(value, cached[place]?.[at]));
    if (index < 0) continue;
    return `the cache has ${cached[place]?.[index]} where the code gives ${elements[index]}, in ${describe(feeds[place])}`;
  }
  return undefined;
}

function differenceInEffects(cached: Effects, recorded: Effects): string | undefined {
  const name = Object.keys(cached).find((each) => !same(cached[each], recorded[each]));
  return name && `the cache and the code differ in their ${name}`;
}

function describe(node: TraceNode | undefined): string {
  if (!node) return 'nothing more';
  const { op, attrs, outputs, origin } = node;
  const types = outputs.map(({ dtype, shape }) => ` ${dtype}[${shape.join(', ')}]`).join('');
  const variable = attrs.variable as { name: string } | undefined;
  const settings =
    variable?.name ?? (op.startsWith('#') || Object.keys(attrs).length === 0 ? '' : JSON.stringify(attrs));
  return `${op}${settings && ` ${settings}`}${types}${origin ? ` of ${origin}` : ''}`;
}
