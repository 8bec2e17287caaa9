export const IS_NODE: boolean = false;

export const allocateBytes = (length: number): ArrayBufferLike => new ArrayBuffer(length);

export async function sha256(parts: Iterable<string | Uint8Array>): Promise<string> {
  if (!crypto.subtle) throw new Error('Checkpoints need a secure page. Serve this one over HTTPS, or from localhost.');
  const digest = await crypto.subtle.digest('SHA-256', await new Blob([...parts] as BlobPart[]).arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** A value as an error message shows it. */
export function inspect(value: unknown, { depth = 2, maxArrayLength = 100, maxStringLength = 1000 } = {}): string {
  if (typeof value === 'string') {
    return `'${value.slice(0, maxStringLength)}'${value.length > maxStringLength ? '...' : ''}`;
  }
  if (typeof value === 'function') return `[Function: ${value.name || 'anonymous'}]`;
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  const kind = value.constructor?.name ?? 'Object';
  if (depth < 0) return `[${kind}]`;
  const show = (item: unknown): string => inspect(item, { depth: depth - 1, maxArrayLength, maxStringLength });
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const items: unknown[] = isList
    ? Array.prototype.slice.call(value, 0, maxArrayLength + 1).map(show)
    : Object.entries(value)
        .slice(0, maxArrayLength + 1)
        .map(([key, item]) => `${key}: ${show(item)}`);
  if (items.length > maxArrayLength) items[maxArrayLength] = '...';
  const label = kind === 'Object' || kind === 'Array' ? '' : `${kind} `;
  return isList ? `${label}[ ${items.join(', ')} ]` : `${label}{ ${items.join(', ')} }`;
}
