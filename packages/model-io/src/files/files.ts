/** What this package needs of a file system. `#files` is Node's, or in a browser one that refuses. */
export interface Files {
  read(path: string): Promise<Uint8Array>;
  /**
   * Reads part of the file that a model at `path` calls `name`, to its end if there is no `length`.
   * A name or a link that leads out of the model's folder is refused.
   */
  readBeside(path: string, name: string, offset?: number, length?: number): Promise<Uint8Array>;
  /** Makes the folder, and replaces the file whole or not at all. */
  write(path: string, bytes: Uint8Array): Promise<void>;
}
