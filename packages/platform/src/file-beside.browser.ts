import { checkNameBeside } from './name-beside.ts';

export async function fileBeside(path: string, name: string): Promise<string> {
  checkNameBeside(path, name);
  return path.slice(0, path.lastIndexOf('/') + 1) + name;
}
