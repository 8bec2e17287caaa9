/** The markers from 0xC0 to 0xCF begin a frame, but for these three, which begin tables. */
const isFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/**
 * Whether a file may hold four inks. PNG and most JPEG files plainly do not, and asking sharp would add a seventh to the
 * time that a photograph takes to decode.
 */
export function mayBeCmyk(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, 4) === '\x89PNG') return false;
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8) return true;
  // Each segment is 0xFF, a marker and a length. A frame then has its precision, height, width and count of channels.
  for (let at = 2; at + 9 < bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    if (isFrame(bytes[at + 1]!)) return bytes[at + 9] === 4;
    // Padding and markers without a length are rare, and left to sharp.
    if (bytes[at + 1] === 0xff || bytes[at + 1]! < 0xc0 || (bytes[at + 1]! & 0xf8) === 0xd0) break;
  }
  return true;
}
