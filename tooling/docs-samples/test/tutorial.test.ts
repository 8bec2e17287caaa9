import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../test-tools/src/browsers.ts';
import { scratchDir } from '../../test-tools/src/index.ts';
import { blocksIn } from './find-samples.ts';
import { SampleProject } from './sample-project.ts';

const root = join(import.meta.dirname, '../../..');
const blocks = blocksIn('docs/tutorial.md', readFileSync(join(root, 'docs/tutorial.md'), 'utf8'));
const commands = blocks.filter(({ language }) => language === 'sh').flatMap(({ code }) => code.trim().split('\n'));
const folder = scratchDir();
const launch = findBrowser('Chromium');

test("the tutorial's programs make a model that tells arrows apart", () => {
  // Links to the packages stand in for the install, which `check:installs` tries.
  const project = new SampleProject(root, folder, []);
  for (const { fileName, code } of blocks) if (fileName) writeFileSync(join(folder, fileName), code);
  const programs = commands.flatMap((command) => /^node (\S+)$/.exec(command)?.[1] ?? []);
  expect(programs).toEqual(blocks.filter(({ language }) => language === 'js').map(({ fileName }) => fileName));

  // The pictures are drawn with Math.random.
  const outputs = programs.map((program) => project.node(['--random-seed=1', program], folder));
  expect(Number(/'test\/accuracy': ([\d.]+)/.exec(outputs.at(-1)!)?.[1])).toBeGreaterThanOrEqual(0.9);
});

/** Starts the tutorial's server on a free port, and gives its address. */
function serve(): Promise<string> {
  const [, program, ...flags] = commands.at(-1)!.replace(':8000', ':0').split(' ');
  const server = spawn(join(root, 'node_modules/.bin', program!), flags, { cwd: folder });
  onTestFinished(() => void server.stdin.end());
  return new Promise((resolve, reject) => {
    let said = '';
    server.stderr.on('data', (text) => {
      const address = /http:\/\/127\.0\.0\.1:\d+\//.exec((said += text));
      if (address) resolve(address[0]);
    });
    server.on('error', reject).on('exit', () => reject(new Error(said)));
  });
}

test.skipIf(!launch)('its page reads arrows that are drawn with the mouse', async () => {
  const browser = await launch!();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(await serve());
  const shows = (text: string) => page.waitForFunction(`document.querySelector('output').value.startsWith('${text}')`);
  await shows('Draw');
  const box = (await (await page.$('canvas'))!.boundingBox())!;

  for (const [direction, [x, y]] of Object.entries({ up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] })) {
    const moveTo = (along: number, across: number) =>
      page.mouse.move(box.x + 120 + along * x! - across * y!, box.y + 120 + along * y! + across * x!);
    await page.click('button');
    for (const [along, across] of [
      [-85, 5],
      [35, -45],
      [25, 50],
    ]) {
      await moveTo(along!, across!);
      await page.mouse.down();
      await moveTo(80, 0);
      await page.mouse.up();
    }
    await expect
      .poll(() => page.evaluate("document.querySelector('output').value"), { timeout: 20_000 })
      .toBe(`It points ${direction}`);
  }
});
