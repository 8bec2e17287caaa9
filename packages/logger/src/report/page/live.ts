// A page opened from disk may not fetch its own file, but may load it in a frame. That copy draws nothing: it hands
// its data to the open page, which so gets news without a reload and keeps its zoom, scroll and focus.
import type { PageData } from '../page-data.ts';

const MESSENGER = 'x-train-messenger';
const SHORTEST_PERIOD_MS = 1000;
const LONGEST_PERIOD_MS = 10_000;

export function isMessenger(): boolean {
  return window.name === MESSENGER && parent !== window;
}

/** A file has no origin to address. */
export function passOn(json: string): void {
  parent.postMessage(json, location.protocol === 'file:' ? '*' : '/');
}

/** Calls `show` now and every few seconds, with the file's latest data and the time by its writer's clock. */
export function followFile(json: string, show: (data: PageData, now: number) => void): void {
  let data = JSON.parse(json) as PageData;
  const canLook = data.refreshMs !== null && /^(file|https?):$/.test(location.protocol);
  const periodMs = Math.min(Math.max(data.refreshMs ?? Infinity, SHORTEST_PERIOD_MS), LONGEST_PERIOD_MS);
  let clockOffset = 0;
  let lookedAt = Date.now();
  let frame: HTMLIFrameElement | undefined;

  function look(): void {
    if (document.hidden) return;
    if (!canLook) return show(data, Date.now());
    frame?.remove();
    frame = Object.assign(document.createElement('iframe'), { name: MESSENGER, hidden: true });
    const address = new URL(location.href);
    address.searchParams.set('at', String(Date.now()));
    frame.src = address.href;
    // A file that is gone, or that cannot be framed, sends nothing. Time passes all the same.
    frame.onload = () => setTimeout(showLatest, 500);
    document.body.append(frame);
  }

  function showLatest(): void {
    lookedAt = Date.now();
    show(data, lookedAt - clockOffset);
  }

  addEventListener('message', (event: MessageEvent<string>) => {
    if (!frame || event.source !== frame.contentWindow) return;
    if (event.data !== json) {
      data = JSON.parse((json = event.data)) as PageData;
      // It was written since the last look, whatever another machine's clock says.
      clockOffset = Math.min(Math.max(0, lookedAt - data.writtenAt), Date.now() - data.writtenAt);
    }
    showLatest();
  });
  document.addEventListener('visibilitychange', look);
  setInterval(look, periodMs);
  showLatest();
}
