/** A file that is open for reading. */
export interface OpenFile {
  readonly size: number;
  /** Fills `into`, or its start, with the bytes from `position` on. Gives their number, which is 0 at the end. */
  read(into: Uint8Array, position: number): Promise<number>;
  close(): Promise<void>;
}
