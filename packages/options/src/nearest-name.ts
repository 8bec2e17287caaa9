import leven from 'leven';

/** Names for one thing, in our packages and in the libraries that users come from. */
const SYNONYMS = [
  'lr learningRate',
  'eps epsilon',
  'dir saveDir logDir dirPath directory folder',
  'maxEpochs epochs numEpochs',
  'epochLength stepsPerEpoch batchesPerEpoch',
  'val validationData',
  'workers numWorkers',
  'delimiter sep separator',
  'gamma factor',
  'alpha rho decay',
  'betas beta1 beta2',
  'seed randomState',
  'accumulate accumulateGradBatches',
  'logEvery logEveryNSteps',
  'keepBest saveTopK',
  'sampleWeight weight weights w',
].map((line) => line.split(' ').map(simplify));

/** The known name that was most likely meant, if any is near: a synonym, a slip of the keys, or a part of a name. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const given = simplify(name);
  const synonyms = SYNONYMS.find((names) => names.includes(given)) ?? [];
  const distanceTo = (candidate: string): number => {
    if (candidate === given) return 0;
    if (synonyms.includes(candidate)) return 0.5;
    const allowed = Math.min(3, Math.floor(Math.max(given.length, candidate.length) / 3));
    const gap = Math.abs(given.length - candidate.length);
    const edits = gap > allowed ? Infinity : editDistance(given, candidate);
    if (edits <= allowed) return edits;
    return hasPart(given, candidate) || hasPart(candidate, given) ? 4 + gap : Infinity;
  };
  const distances = known.map((candidate) => distanceTo(simplify(candidate)));
  const least = Math.min(...distances);
  return least === Infinity ? undefined : known[distances.indexOf(least)];
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, '');
}

function hasPart(whole: string, part: string): boolean {
  return part.length >= 4 && (whole.startsWith(part) || whole.endsWith(part));
}

/** How many letters must be added, dropped or replaced. Two letters that have changed places count as one slip. */
export function editDistance(a: string, b: string): number {
  const sorted = (letters: string): string => [...letters].sort().join('');
  return leven(a, b) - Number(a !== b && sorted(a) === sorted(b));
}
