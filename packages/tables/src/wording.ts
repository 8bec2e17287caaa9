/** A cell or a name as a message shows it: quoted, short and without control characters. */
export function quote(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 57)}...` : text;
  return JSON.stringify(short).replace(/\p{Cc}/gu, '\uFFFD');
}

export function quoteAll(texts: readonly string[], most = 100): string {
  const rest = texts.length > most ? ` and ${texts.length - most} more` : '';
  return texts.slice(0, most).map(quote).join(', ') + rest;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;
}

export function lineError(file: string, line: number, problem: string): Error {
  return new Error(`${file}, line ${line}: ${problem}`);
}
