// Puppeteer cannot drive WebKit. This gives its WebDriver the few methods of Puppeteer that the main tests use.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const KEYS: Record<string, string> = { ArrowLeft: '\uE012', ArrowRight: '\uE014', End: '\uE010', Home: '\uE011' };

type Send = <Answer>(path: string, body?: object, method?: string) => Promise<Answer>;
type Script = (...args: never[]) => unknown;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts WebKitGTK on a virtual screen. It makes no requests of its own. */
export async function launchWebKit(
  driver: string,
  xvfbRun: string,
): Promise<{ newPage(): Promise<WebKitPage>; close(): Promise<void> }> {
  const port = await freePort();
  const child = spawn(xvfbRun, ['-a', '-s', '-screen 0 1400x1100x24', driver, '--host=127.0.0.1', `--port=${port}`], {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: '1', GIO_USE_PROXY_RESOLVER: 'dummy', NO_AT_BRIDGE: '1' },
  });
  const stop = (): void => void process.kill(-child.pid!);
  process.once('exit', stop);
  let address = `http://127.0.0.1:${port}`;
  const send: Send = async (path, body, method = body ? 'POST' : 'GET') => {
    const response = await fetch(address + path, { method, body: JSON.stringify(body) });
    const { value } = (await response.json()) as { value: never };
    if (!response.ok) throw new Error(`WebKit refused ${path}: ${JSON.stringify(value)}`);
    return value;
  };
  while (!(await send('/status').catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`${driver} ended with code ${child.exitCode}.`);
    await sleep(100);
  }
  address += `/session/${(await send<{ sessionId: string }>('/session', { capabilities: {} })).sessionId}`;
  // This first window stays open, since closing the last one ends the session.
  const first = await send<string>('/window');
  return {
    async newPage() {
      await send('/window', { handle: first });
      const { handle } = await send<{ handle: string }>('/window/new', { type: 'window' });
      return new WebKitPage(async (...request) => (await send('/window', { handle }), send(...request)));
    },
    async close() {
      await send('', undefined, 'DELETE').finally(stop);
      process.off('exit', stop);
    },
  };
}

class WebKitPage {
  readonly #send: Send;
  readonly mouse = {
    move: (x: number, y: number) => this.#point({ type: 'pointerMove', x: Math.round(x), y: Math.round(y) }),
    down: () => this.#point({ type: 'pointerDown', button: 0 }),
    up: () => this.#point({ type: 'pointerUp', button: 0 }),
  };
  readonly keyboard = {
    press: (key: string) => {
      const actions = ['keyDown', 'keyUp'].map((type) => ({ type, value: KEYS[key] ?? key }));
      return this.#send('/actions', { actions: [{ type: 'key', id: 'keyboard', actions }] });
    },
  };

  constructor(send: Send) {
    this.#send = send;
  }

  /** WebDriver has no events. */
  on(): void {}

  goto(url: string): Promise<void> {
    return this.#send('/url', { url });
  }

  reload(): Promise<void> {
    return this.#send('/refresh', {});
  }

  bringToFront(): Promise<void> {
    return this.#send('/window');
  }

  close(): Promise<void> {
    return this.#send('/window', undefined, 'DELETE');
  }

  setViewport({ width, height }: { width: number; height: number }): Promise<void> {
    return this.#send('/window/rect', { x: 0, y: 0, width, height: height + 40 });
  }

  screenshot(): Promise<Buffer> {
    return this.#send<string>('/screenshot').then((png) => Buffer.from(png, 'base64'));
  }

  evaluate(script: Script | string, ...args: unknown[]): Promise<unknown> {
    return this.#send('/execute/sync', { script: `return (${script})(...arguments)`, args });
  }

  $eval(selector: string, script: Script, ...args: unknown[]): Promise<unknown> {
    return this.evaluate(`(one, ...rest) => (${script})(document.querySelector(one), ...rest)`, selector, ...args);
  }

  $$eval(selector: string, script: Script, ...args: unknown[]): Promise<unknown> {
    return this.evaluate(
      `(all, ...rest) => (${script})([...document.querySelectorAll(all)], ...rest)`,
      selector,
      ...args,
    );
  }

  async $$(selector: string): Promise<{ click(): Promise<void>; type(text: string): Promise<void> }[]> {
    const found = await this.#send<Record<string, string>[]>('/elements', { using: 'css selector', value: selector });
    return found.map((element) => {
      const path = `/element/${Object.values(element)[0]}`;
      return { click: () => this.#send(`${path}/click`, {}), type: (text) => this.#send(`${path}/value`, { text }) };
    });
  }

  async click(selector: string): Promise<void> {
    await (await this.$$(selector))[0]!.click();
  }

  async type(selector: string, text: string): Promise<void> {
    await (await this.$$(selector))[0]!.type(text);
  }

  /** An option whose value is its text has no attribute to be found by. */
  async select(selector: string, value: string): Promise<void> {
    const valuesOf = (options: { value: string }[]): string[] => options.map((option) => option.value);
    const values = (await this.$$eval(`${selector} option`, valuesOf)) as string[];
    await (await this.$$(`${selector} option`))[values.indexOf(value)]!.click();
  }

  #point(action: object): Promise<void> {
    return this.#send('/actions', { actions: [{ type: 'pointer', id: 'mouse', actions: [action] }] });
  }
}
