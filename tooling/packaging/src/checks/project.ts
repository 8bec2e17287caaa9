import assert from 'node:assert/strict';
import { cp, mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { run } from '../run.ts';
import { root } from '../workspace.ts';

/** A user's environment: none of the workspace's programs or settings, except for pnpm itself. */
function usersEnvironment(): NodeJS.ProcessEnv {
  const isOurs = (name: string): boolean =>
    /^(npm_(package|lifecycle|execpath|node_execpath|config_(user_agent|local_prefix))|INIT_CWD|NODE_(PATH|OPTIONS))/.test(
      name,
    );
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.startsWith(join(root, 'node_modules')));
  const kept = Object.entries(process.env).filter(([name]) => !isOurs(name));
  return { ...Object.fromEntries(kept), PATH: folders.join(delimiter) };
}

/** A user's project, in a folder outside the checkout, that starts with only the fixtures. */
export class Project {
  readonly folder: string;
  readonly #env: NodeJS.ProcessEnv;

  private constructor(scratch: string, name: string) {
    this.folder = join(scratch, name);
    this.#env = {
      ...usersEnvironment(),
      CLONE: root,
      // Empty at first, so that x-train-setup has to do all its work.
      X_TRAIN_HOME: join(scratch, 'x-train-home'),
      // These two only save time.
      TURBO_CACHE_DIR: join(root, '.turbo', 'cache'),
      npm_config_prefer_offline: 'true',
    };
  }

  static async create(scratch: string, name: string): Promise<Project> {
    const project = new Project(scratch, name);
    await mkdir(project.folder);
    await cp(join(root, 'tooling/packaging/fixtures'), project.folder, { recursive: true });
    await writeFile(join(project.folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    return project;
  }

  /** Makes later commands look in these folders first. */
  prefer(folders: string[]): this {
    this.#env.PATH = [...folders, this.#env.PATH].join(delimiter);
    return this;
  }

  /** Takes every compiler off the PATH of later commands. */
  async withoutCompilers(): Promise<this> {
    const programs = `${this.folder}-programs`;
    await mkdir(programs);
    for (const folder of this.#env.PATH!.split(delimiter)) {
      const names = (await readdir(folder).catch(() => [])).filter(
        (name) => !/\+\+|^(cc|gcc|clang|zig|make)/.test(name),
      );
      // Of two programs with one name, the first stays.
      for (const name of names) await symlink(join(folder, name), join(programs, name)).catch(() => {});
    }
    this.#env.PATH = programs;
    return this;
  }

  run(program: string, ...args: string[]): ReturnType<typeof run> {
    return run(program, args, { cwd: this.folder, env: this.#env });
  }

  /** Runs the commands under a heading of docs/install.md, exactly as they stand there. */
  async followManual(heading: string): Promise<void> {
    const manual = await readFile(join(root, 'docs', 'install.md'), 'utf8');
    const section = manual.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`));
    const commands = section?.match(/```sh\n(.*?)```/s)?.[1];
    assert(commands, `docs/install.md has no commands under "${heading}".`);
    await this.run('bash', '-euc', commands);
  }
}
