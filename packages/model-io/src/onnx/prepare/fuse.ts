import { Body, dependents, type Network, type Node } from '../core/network.ts';
import { dtypeOf } from '../core/types.ts';
import { either, Matcher, named, type Found, type Pattern } from './match.ts';

// Exporters spell out what the graph has one op for. A rule replaces only the last node of such a stretch, so the
// values inside it can still be asked for.

type Rule = [Pattern, (found: Found, matcher: Matcher) => Pick<Node, 'op' | 'inputs' | 'attrs'> | false];

function rewrite(network: Network, rules: Rule[]): Network {
  const matcher = new Matcher(network);
  const { inputs, nodes, outputs } = network.body;
  function fused(node: Node): Node {
    for (const [pattern, replace] of rules) {
      for (const found of matcher.matches(pattern, node.outputs[0])) {
        const replacement = replace(found, matcher);
        if (replacement)
          return {
            ...node,
            ...replacement,
            replaces: [node, ...node.inputs.flatMap((name) => matcher.producer(name) ?? [])],
          };
      }
    }
    return node;
  }
  return { ...network, body: new Body(inputs, nodes.map(fused), outputs) };
}

const maybeCast = (name: string, pattern: Pattern): Pattern => either(pattern, named(name, ['Cast', pattern]));
const keepsFloats = (cast: Node | undefined): boolean => !cast || dtypeOf(cast.attrs.to as number) === 'float32';

/** Makes one node of each GELU, layer norm and RMS norm. */
export function fuseLayers(network: Network): Network {
  const { literals } = network;
  const twicePhi: Pattern = ['Add', ['Erf', either(['Div', 'x', Math.SQRT2], ['Mul', 'x', Math.SQRT1_2])], 1];
  const gelu = either(
    ['Mul', ['Mul', 'x', twicePhi], 0.5],
    ['Mul', ['Mul', 'x', 0.5], twicePhi],
    ['Mul', 'x', ['Mul', twicePhi, 0.5]],
  );

  const spread = (x: string): Pattern => ['Sqrt', ['Add', named('variance', ['ReduceMean', ['Pow', x, 2]]), 'epsilon']];
  const centered: Pattern = [
    'Mul',
    ['Div', named('gap', ['Sub', 'x', named('mean', ['ReduceMean', 'x'])]), spread('gap')],
    'gamma',
  ];
  const inverse = either(['Reciprocal', spread('x')], ['Div', 1, spread('x')]);
  const uncentered: Pattern = [
    'Mul',
    maybeCast('cast', either(['Mul', 'x', inverse], ['Div', 'x', spread('x')])),
    'gamma',
  ];
  const norm =
    (op: string): Rule[1] =>
    ({ x, gamma, beta, mean, variance, epsilon, cast }, matcher) => {
      const isOverLastAxis = ({ attrs, inputs }: Node): boolean =>
        attrs.keepdims === 1 && String(literals.get(inputs[1]!)?.elements ?? attrs.axes) === '-1';
      const weights = beta ? [gamma!, beta] : [gamma!];
      return (
        [mean, variance].every((name) => !name || isOverLastAxis(matcher.producer(name)!)) &&
        weights.every((name) => literals.get(name)?.shape.length === 1) &&
        keepsFloats(matcher.producer(cast)) &&
        matcher.scalar(epsilon) !== undefined && {
          op,
          inputs: [x!, ...weights],
          attrs: { axis: -1, epsilon: matcher.scalar(epsilon) },
        }
      );
    };
  return rewrite(network, [
    [gelu, ({ x }) => ({ op: 'Gelu', inputs: [x!], attrs: { approximate: 'none' } })],
    [either(['Add', centered, 'beta'], centered), norm('LayerNormalization')],
    [uncentered, norm('RMSNormalization')],
  ]);
}

/** Makes one node of each attention whose mask and scale are not learned. */
export function fuseAttention(network: Network, weights: string[]): Network {
  const learned = dependents(network.body, weights);
  const varying = dependents(network.body, [...weights, ...network.body.inputs]);
  const product: Pattern = [
    'MatMul',
    either(['Mul', 'query', 'queryFactor'], 'query'),
    either(['Mul', 'keys', 'keyFactor'], 'keys'),
  ];
  const scores = either(['Div', product, 'divisor'], ['Mul', product, 'factor'], product);
  const shares = maybeCast('cast', named('softmax', ['Softmax', either(['Add', scores, 'mask'], scores)]));
  const guarded: Pattern = ['Where', ['IsNaN', named('shares', shares)], named('zero', 0), 'shares'];

  const replace: Rule[1] = (
    { query, keys, values, mask = '', queryFactor = '', keyFactor = '', divisor, factor, softmax, cast, zero },
    matcher,
  ) => {
    const scale = divisor ? 1 / matcher.scalar(divisor)! : factor ? matcher.scalar(factor)! : 1;
    const axis = matcher.producer(softmax)!.attrs.axis ?? (network.opset < 13 ? 1 : -1);
    return (
      Number.isFinite(scale) &&
      (axis === -1 || !zero) &&
      !learned.has(mask) &&
      ![queryFactor, keyFactor].some((name) => varying.has(name)) &&
      !learned.has(divisor ?? factor!) &&
      keepsFloats(matcher.producer(cast)) && {
        op: '#Attention',
        inputs: [query!, keys!, values!, mask, queryFactor, keyFactor],
        attrs: { scale, axis, guarded: Number(Boolean(zero)) },
      }
    );
  };
  return rewrite(network, [[['MatMul', either(guarded, shares), 'values'], replace]]);
}
