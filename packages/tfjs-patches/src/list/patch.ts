/** One change to TensorFlow.js. The check of the same name in `test/checks` fails without it. */
export interface Patch {
  name: string;
  /** What holds once it is installed, in Markdown. */
  changes: string;
  /** What stock TensorFlow.js does instead. */
  why: string;
  install(): unknown;
}
