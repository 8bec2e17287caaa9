export interface Sampling {
  temperature: number;
  topK: number;
  topP: number;
}

function argMax(logits: Float32Array): number {
  let best = 0;
  for (let id = 1; id < logits.length; id++) if (logits[id]! > logits[best]!) best = id;
  return best;
}

/** The lowest logit that is still a choice: one of the `topK` highest, and of the fewest of those that hold `topP` of their chance. */
function cutOff(logits: Float32Array, highest: number, { temperature, topK, topP }: Sampling): number {
  if (topK >= logits.length && topP === 1) return -Infinity;
  const sorted = logits.toSorted().reverse();
  const kept = sorted.subarray(0, sorted.lastIndexOf(sorted[Math.min(topK, sorted.length) - 1]!) + 1);
  const chances = kept.map((logit) => Math.exp((logit - highest) / temperature));
  let left = topP * chances.reduce((sum, chance) => sum + chance, 0);
  return kept.find((_, place) => (left -= chances[place]!) <= 0) ?? kept.at(-1)!;
}

/** Picks a token. `draw` is a random number from 0 to 1. */
export function sample(logits: Float32Array, sampling: Sampling, draw: number): number {
  const best = argMax(logits);
  if (sampling.temperature === 0) return best;
  const highest = logits[best]!;
  const lowest = cutOff(logits, highest, sampling);
  const chances = logits.map((logit) => (logit < lowest ? 0 : Math.exp((logit - highest) / sampling.temperature)));
  let left = draw * chances.reduce((sum, chance) => sum + chance, 0);
  const id = chances.findIndex((chance) => (left -= chance) < 0);
  return id >= 0 ? id : best;
}
