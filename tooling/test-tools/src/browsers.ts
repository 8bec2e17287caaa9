import puppeteer, { type Browser, type LaunchOptions } from 'puppeteer-core';
import { findTool } from './find-tool.ts';
import { launchWebKit } from './webkit.ts';

export type BrowserName = 'Chromium' | 'Firefox' | 'WebKit';

/** The one that the tests of the pages run in. `check:browser` tries each. */
export const testedBrowser = (process.env.X_TRAIN_TEST_BROWSER ?? 'Chromium') as BrowserName;

/** Neither browser may look up a name, so nothing that they do in the background leaves the machine. */
const SETTINGS: Record<'Chromium' | 'Firefox', LaunchOptions> = {
  Chromium: {
    browser: 'chrome',
    args: [
      ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--no-proxy-server',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  },
  Firefox: {
    browser: 'firefox',
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.proxy.type': 0,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.push.connection.enabled': false,
      // The driver turns this off, but a user's Firefox keeps each file to itself.
      'security.fileuri.strict_origin_policy': true,
      'ui.systemUsesDarkTheme': 0,
    },
  },
};

/** A function that starts the browser, or undefined where it is not installed. Chromium's WebGPU is in software. */
export function findBrowser(name: BrowserName, { webGpu = false } = {}): (() => Promise<Browser>) | undefined {
  if (name === 'WebKit') {
    const [driver, xvfbRun] = [findTool('WebKitWebDriver'), findTool('xvfb-run')];
    return driver && xvfbRun ? () => launchWebKit(driver, xvfbRun) as Promise<never> : undefined;
  }
  const executablePath = findTool(name === 'Firefox' ? 'firefox-esr' : 'chromium');
  const graphics = webGpu ? ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'] : ['--disable-gpu'];
  const args = name === 'Chromium' ? [...SETTINGS[name].args!, ...graphics] : [];
  return executablePath
    ? () => puppeteer.launch({ ...SETTINGS[name], args, executablePath, protocolTimeout: 600_000 })
    : undefined;
}
