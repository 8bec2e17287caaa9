import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';

const PATIENCE_MS = 300_000;

/** What a visitor does to the playground, and what they then see. */
export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  text(id: string): Promise<string> {
    return this.page.$eval(`#${id}`, (element) => element.textContent!);
  }

  /** Waits for an element's text to match, and gives the number that the pattern captures. */
  async shows(pattern: RegExp, id = 'status'): Promise<number> {
    for (const start = Date.now(); ; await sleep(20)) {
      const text = await this.text(id);
      if (pattern.test(text)) return Number(pattern.exec(text)![1]);
      const error = await this.page.$$eval('#status.error', (all) => all[0]?.textContent);
      assert(!error || pattern.test(error), `The page says: ${error}`);
      assert(Date.now() - start < PATIENCE_MS, `"${text}" does not match ${pattern}.`);
    }
  }

  async click(id: string): Promise<void> {
    await this.page.bringToFront();
    await this.page.click(`#${id}`);
  }

  /** Gives the step that the run has stopped at. */
  async pause(): Promise<number> {
    await this.click('toggle');
    return this.shows(/^Paused.* step (\d+)\./);
  }

  async startOver(): Promise<void> {
    await this.click('restart');
    await this.click('delete');
  }

  /** Where shares of an element's width and height are on the screen. */
  async placesIn(id: string, points: number[][]): Promise<[number, number][]> {
    const box = await this.page.$eval(`#${id}`, (element) => element.getBoundingClientRect().toJSON());
    return points.map(([x, y]) => [box.x + x! * box.width, box.y + y! * box.height]);
  }

  async draw(points: number[][]): Promise<void> {
    for (const [index, place] of (await this.placesIn('pad', points)).entries()) {
      await this.page.mouse.move(...place);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** Whether there is ink at each of some shares of the pad. */
  ink(points: number[][]): Promise<boolean[]> {
    return this.page.$eval(
      'canvas',
      (pad, points) =>
        points.map(([x, y]) => pad.getContext('2d')!.getImageData(x! * pad.width, y! * pad.height, 1, 1).data[3]! > 0),
      points,
    );
  }

  /** The paths in the library's storage. With a pattern, those that match it get other bytes. */
  storedFiles(spoiled = '$^'): Promise<string[]> {
    const list = (spoiled: string) =>
      new Promise<string[]>((resolve) => {
        const opening = indexedDB.open('x-train');
        opening.onsuccess = () => {
          const transaction = opening.result.transaction('files', 'readwrite');
          const keys = transaction.objectStore('files').getAllKeys();
          keys.onsuccess = () => {
            for (const key of keys.result)
              if (new RegExp(spoiled).test(key as string))
                transaction.objectStore('files').put(new ArrayBuffer(9), key);
          };
          transaction.oncomplete = () => (opening.result.close(), resolve(keys.result as string[]));
        };
      });
    return this.page.evaluate(list, spoiled);
  }
}
