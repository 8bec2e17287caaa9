import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { packageFlags } from '../../test-tools/src/index.ts';
import type { Sample } from './find-samples.ts';

const TIME_LIMIT_MS = 100_000;

/** What the manual has a reader install besides our packages, and where the repository has it. */
const OTHER_PACKAGES = {
  '@types/node': '.',
  '@tensorflow/tfjs': '.',
  sharp: 'packages/datamodule',
  'onnxruntime-web': 'packages/executor-onnx',
};

/** A user's project in `folder`, with each of our packages installed and each sample as a module. */
export class SampleProject {
  readonly #root: string;
  readonly #folder: string;
  readonly #files: Map<Sample, string>;

  constructor(root: string, folder: string, samples: readonly Sample[]) {
    this.#root = root;
    this.#folder = folder;
    this.#files = new Map(samples.map((sample, index) => [sample, join(folder, `sample-${index}.${sample.language}`)]));
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    for (const name of readdirSync(join(root, 'packages'))) this.#install(`@x/${name}`, `packages/${name}`);
    for (const [name, owner] of Object.entries(OTHER_PACKAGES)) this.#install(name, `${owner}/node_modules/${name}`);
    // Leading blank lines give each line the number that it has in its page.
    for (const [{ line, code }, file] of this.#files) writeFileSync(file, '\n'.repeat(line - 1) + code);
  }

  /** The type errors of all TypeScript samples, each as `page:line: message`. */
  typeErrors(): string[] {
    const config = { extends: join(this.#root, 'tooling/presets/tsconfig.base.json') };
    const { options, fileNames, errors } = ts.parseJsonConfigFileContent(config, ts.sys, this.#folder);
    if (errors[0]) throw new Error(ts.flattenDiagnosticMessageText(errors[0].messageText, '\n'));
    const program = ts.createProgram(fileNames, options);
    return [...this.#files].flatMap(([{ page, language }, file]) => {
      if (language !== 'ts') return [];
      const source = program.getSourceFile(file)!;
      const found = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
      return found.map(({ start = 0, messageText }) => {
        const { line } = source.getLineAndCharacterOfPosition(start);
        return `${page}:${line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
      });
    });
  }

  /** An empty folder in the project, whose modules can import the packages. */
  newFolder(): string {
    return mkdtempSync(join(this.#folder, 'work-'));
  }

  /** Runs a sample in the folder `cwd`, and throws with its output, in terms of its page, unless it succeeds. */
  run(sample: Sample, cwd: string): void {
    // A sample may import a module that the reader has saved beside it.
    const file = join(cwd, `sample.${sample.language}`);
    copyFileSync(this.#files.get(sample)!, file);
    try {
      this.node([file], cwd);
    } catch (error) {
      const output = String(error).replaceAll(pathToFileURL(file).href, sample.page).replaceAll(file, sample.page);
      throw new Error(`The sample at ${sample.page}:${sample.line} failed. ${output}`, { cause: error });
    }
  }

  /** Runs Node with the packages, and gives what it printed. */
  node(args: string[], cwd: string): string {
    const { status, signal, stdout, stderr } = spawnSync(process.execPath, [...packageFlags, ...args], {
      cwd,
      env: { ...process.env, NO_COLOR: '1' },
      encoding: 'utf8',
      timeout: TIME_LIMIT_MS,
      killSignal: 'SIGKILL',
    });
    if (status !== 0) throw new Error(`Node ended with ${signal ?? `code ${status}`}:\n${stdout}${stderr}`);
    return stdout;
  }

  #install(name: string, source: string): void {
    const link = join(this.#folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(this.#root, source), link, 'junction');
  }
}
