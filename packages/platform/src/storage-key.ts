/** A path's name in a browser's storage: the same for `runs/a`, `./runs//a/` and `/runs/b/../a`. */
export function storageKey(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.join('/');
}
