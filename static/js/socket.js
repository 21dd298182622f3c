// htmx's WebSocket extension does the swapping. This adds what it lacks: it notices a silently dead link,
// comes back as soon as the server does, and never queues a message.

const QUIET_FOR = 2500;
const ANSWER_WITHIN = 2500;
const OPEN_WITHIN = 6000;
const RETRY_EVERY = 400;
const RELOAD_AFTER = 500;
const RELOAD = 4001;
const FINAL = [4003, 4004, 4008];

const adopters = new Map();

htmx.config.wsReconnectDelay = () => 0;
htmx.createWebSocket = (url) => {
  const socket = new WebSocket(url);
  adopters.get(new URL(url).pathname)(socket);
  return socket;
};

// Browsers delay a WebSocket that has failed often, by seconds, so knock with plain requests instead.
async function serverIsBack() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_EVERY * (0.5 + Math.random() / 2)));
    const knock = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(1500) };
    if (await fetch(import.meta.url, knock).then((reply) => reply.status < 500, () => false)) return;
  }
}

// A page on its way out must not cancel its own navigation by reloading.
let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 5000);
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

/**
 * Opens a socket whose HTML messages htmx swaps into the page. Call it while the page loads.
 * `on` may have: open(), lost(code, final),
 * control(message) for JSON messages, and before() and after() around each swap.
 */
export function connect(element, url, on, quietFor = QUIET_FOR) {
  let socket;
  let watchdog;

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
    on.lost?.(code, FINAL.includes(code));
    if (FINAL.includes(code)) return;
    await serverIsBack();
    reopen({ code: 1006 });
  }

  adopters.set(new URL(url, location).pathname, (fresh) => {
    socket = fresh;
    expect(OPEN_WITHIN, () => lose(1006));
    fresh.addEventListener("open", () => {
      heard();
      on.open?.();
    });
    fresh.addEventListener("close", (event) => socket === fresh && lose(event.code));
  });

  element.addEventListener("htmx:wsBeforeMessage", (event) => {
    heard();
    if (!event.detail.message.startsWith("{")) return on.before?.();
    event.preventDefault();
    on.control?.(JSON.parse(event.detail.message));
  });
  element.addEventListener("htmx:wsAfterMessage", () => on.after?.());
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
