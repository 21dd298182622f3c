// htmx's WebSocket extension does the swapping. This adds what it lacks: it notices a silently dead connection,
// comes back as soon as the server does, and never queues a message.

import { isOutdated, mayReload } from "./upgrade.js";

const QUIET_FOR = 2500;
const ANSWER_WITHIN = 2500;
const OPEN_WITHIN = 6000;
const RETRY_EVERY = 400;
const RETRY_AT_MOST = 8000;
const RELOAD_AFTER = 500;
const RECONSIDER_EVERY = 1000;
const LEAVING_TAKES = 5000;
const RELOAD = 4001;
const FINAL = [4003, 4004, 4008];

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const openers = new Map();

htmx.config.wsReconnectDelay = () => 0;
htmx.createWebSocket = (url) => {
  const address = new URL(url);
  return openers.get(address.pathname)(address);
};

// Browsers delay a WebSocket that has failed often, by seconds, so knock with plain requests instead.
async function serverIsBack() {
  for (;;) {
    await pause(RETRY_EVERY * (0.5 + Math.random() / 2));
    const knock = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(1500) };
    const reply = await fetch(import.meta.url, knock).catch(() => null);
    if (reply?.status < 500) return reply;
  }
}

// Firefox closes a page's sockets as soon as it starts to leave. That is no fault to report, and a reload then would
// cancel the navigation. A page may stay after all, as for a download. iOS sends only pagehide.
let leaving = null;
for (const type of ["beforeunload", "pagehide"]) {
  addEventListener(type, () => (leaving ??= pause(LEAVING_TAKES).then(() => (leaving = null))));
}
addEventListener("pageshow", (event) => event.persisted && location.reload());

/** Work that is wasted on a page that is being left. It is done later if the page stays. */
export const unlessLeaving = (work) => (leaving ? leaving.then(work) : work());

// The server is asked again first: a reload without it would end on the browser's error page, for good.
let reloadingLater = null;
async function reloadLater() {
  do await pause(RECONSIDER_EVERY);
  while (!(mayReload() && (await serverIsBack()) && mayReload() && !leaving));
  location.reload();
}

/**
 * Opens a socket whose HTML messages htmx swaps into the page. Call it while the page loads.
 * `on` may have: open(), lost(code, final),
 * control(message) for JSON messages, and before() and after() around each swap.
 */
export function connect(element, url, on, quietFor = QUIET_FOR) {
  let socket;
  let watchdog;
  let swapping = false;
  let failures = 0;

  const expect = (within, otherwise) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(otherwise, within);
  };
  const heard = () =>
    expect(quietFor, () => {
      socket.send('{"type":"ping"}');
      expect(ANSWER_WITHIN, () => lose(1006));
    });

  async function lose(code) {
    const reopen = socket.onclose;
    const lost = socket;
    socket = null;
    clearTimeout(watchdog);
    lost.onopen = lost.onclose = lost.onerror = null;
    lost.close();
    // Not at once: another tab may be about to get the new cookie, and a request with the old one would delete it.
    if (code === RELOAD) return setTimeout(() => leaving || location.reload(), RELOAD_AFTER);
    if (leaving) await leaving;
    on.lost?.(code, FINAL.includes(code));
    if (FINAL.includes(code)) return;
    if (isOutdated(await serverIsBack())) {
      // A paused match waits for this page, which is why it reloads before it connects.
      if (!leaving && mayReload()) {
        location.reload();
        await pause(LEAVING_TAKES);
      } else reloadingLater ??= reloadLater();
    }
    // A server that is up but cannot draw the page must not be asked in a tight loop.
    if (failures++) await pause(Math.min(RETRY_EVERY * failures, RETRY_AT_MOST));
    reopen({ code: 1006 });
  }

  openers.set(new URL(url, location).pathname, (address) => {
    // Only once: a later socket would be sent again what this one has passed on.
    if (element.dataset.since) address.searchParams.set("since", element.dataset.since);
    delete element.dataset.since;
    const fresh = new WebSocket(address);
    socket = fresh;
    expect(OPEN_WITHIN, () => lose(1006));
    fresh.addEventListener("open", () => {
      heard();
      setTimeout(() => socket === fresh && (failures = 0), RETRY_EVERY);
      on.open?.();
    });
    fresh.addEventListener("close", (event) => socket === fresh && lose(event.code));
    return fresh;
  });

  element.addEventListener("htmx:wsBeforeMessage", (event) => {
    heard();
    if (event.detail.message.startsWith("{")) {
      event.preventDefault();
      return on.control?.(JSON.parse(event.detail.message));
    }
    // Later messages hold only what changes, so after a swap that threw, only a new socket makes the page whole.
    swapping = true;
    queueMicrotask(() => swapping && socket && lose(1006));
    on.before?.();
  });
  element.addEventListener("htmx:wsAfterMessage", () => {
    swapping = false;
    on.after?.();
  });
  element.setAttribute("hx-ext", "ws");
  element.setAttribute("ws-connect", url);

  return {
    /** False if the message was dropped because there is no connection. */
    send(message) {
      if (socket?.readyState !== WebSocket.OPEN) return false;
      socket.send(JSON.stringify(message));
      return true;
    },
  };
}
