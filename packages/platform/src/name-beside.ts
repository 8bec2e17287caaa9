export const outsideError = (path: string, name: string): Error =>
  new Error(`${path} refers to ${JSON.stringify(name)}, which is not a file in its folder.`);

export function checkNameBeside(path: string, name: string): void {
  if (/^[/\\]|^[a-z]+:|\0/i.test(name) || name.split(/[/\\]/).includes('..')) throw outsideError(path, name);
}
