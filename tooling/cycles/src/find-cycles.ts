import { cruise } from 'dependency-cruiser';

/** Which files or folders each one imports, and for each an import that shows it. */
type Graph = Map<string, Map<string, string>>;

/**
 * Describes each cycle of imports under `folders`, type imports included. Within every folder, its files and its
 * subfolders, each taken as a whole, must import one way. That rules out cycles between files too.
 * `allowed` lists imports to pass over, each as "FILE imports FILE".
 *
 * dependency-cruiser's own rule for folders is not used, as it misses a cycle that passes through two subfolders.
 */
export async function findCycles(baseDir: string, folders: string[], allowed: string[] = []): Promise<string[]> {
  const { output } = await cruise(folders, {
    baseDir,
    tsPreCompilationDeps: true,
    includeOnly: `^(${folders.join('|')})/`,
  });
  if (typeof output === 'string') throw new Error(output);
  const graph: Graph = new Map();
  for (const { source, dependencies } of output.modules) {
    for (const { resolved } of dependencies) {
      const line = `${source} imports ${resolved}`;
      if (allowed.includes(line)) continue;
      const [from, to] = siblingsAbove(source, resolved);
      graph.set(from, (graph.get(from) ?? new Map()).set(to, line));
    }
  }
  return cyclesIn(graph).map((cycle) => {
    const imports = cycle.slice(1).map((to, i) => graph.get(cycle[i]!)!.get(to));
    return [cycle.join(' -> '), ...imports].join('\n  ');
  });
}

/** The two entries of one folder that hold these two files. */
function siblingsAbove(from: string, to: string): [string, string] {
  const [a, b] = [from.split('/'), to.split('/')];
  const depth = a.findIndex((name, i) => name !== b[i]) + 1;
  return [a.slice(0, depth).join('/'), b.slice(0, depth).join('/')];
}

function cyclesIn(graph: Graph): string[][] {
  const seen = new Set<string>();
  const visit = (node: string, path: string[]): string[][] => {
    if (path.includes(node)) return [[...path.slice(path.indexOf(node)), node]];
    if (seen.has(node)) return [];
    seen.add(node);
    return [...(graph.get(node)?.keys() ?? [])].flatMap((next) => visit(next, [...path, node]));
  };
  return [...graph.keys()].flatMap((node) => visit(node, []));
}
