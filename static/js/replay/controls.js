// The replay's buttons, keys and scrubbers. Until the frames are here, and if they never come, the links do the work.

import "../countdown.js";
import { isTyping, keyOf } from "../keys.js";
import { still } from "../motion.js";
import { toast } from "../site.js";
import { JUMPS, address, follow, mark, markTime, scrubber } from "./marks.js";
import { FrameRenderer } from "./renderer.js";
import { fetchReplay, get } from "./replay.js";
import { awaitReview } from "./review.js";

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const TURN_KEYS = { ArrowLeft: "turn_back", ArrowRight: "turn_next" };
const VIEWS = ["0", "1", "all"];
const OF_ONE_VIEW = ["stage", "moves", "review-graph"];

const root = document.getElementById("replay");
const query = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);

let view = query.get("view");
let wanted = view;
let animation;
const views = new Map();

follow(byId("moves"), Number(query.get("step")));

let failed;
let shown;
let loading = load();
if (query.get("play") === "1") playWhenLoaded((renderer) => renderer.step < renderer.replay.last && renderer.play());

fillInReview();

function fillInReview() {
  const step = () => shown?.step ?? Number(query.get("step"));
  awaitReview(root.dataset.review, () => ({ step: step(), view, pace: shown?.pace }), () => shown && mark(shown, view));
}

function load() {
  failed = false;
  const attempt = fetchReplay(root.dataset.frames, view).then((replay) => {
    views.set(view, Promise.resolve({ replay, pieces: OF_ONE_VIEW.map(byId) }));
    const renderer = new FrameRenderer(replay, Number(query.get("step")), () => changed(renderer));
    renderer.setPace(Number(root.querySelector("[data-pace][aria-current]").dataset.pace));
    renderer.go(renderer.step);
    root.dataset.loaded = "";
    shown = renderer;
    return renderer;
  });
  attempt.catch(() => (failed = true)).then(() => (byId("no-frames").hidden = !failed));
  return attempt;
}

/** What is asked for while the frames are on their way is done when they arrive. */
function whenLoaded(act, otherwise = () => {}) {
  return loading.then(act, otherwise);
}

/** No link can play, so this tries for the frames again, and the button says Play until something does move. */
async function playWhenLoaded(act) {
  if (failed) loading = load();
  const button = byId("play");
  if (!("loaded" in root.dataset)) Object.assign(button, { ariaLabel: "Play", ariaBusy: "true" });
  await whenLoaded(act);
  button.ariaBusy = null;
}

function changed(renderer) {
  mark(renderer, view);
  cancelAnimationFrame(animation);
  const tick = () => {
    markTime(renderer);
    animation = requestAnimationFrame(tick);
  };
  if (renderer.playing) animation = requestAnimationFrame(tick);
}

function move(renderer, jump) {
  renderer.pause();
  const step = JUMPS[jump](renderer);
  if (step !== renderer.step) renderer.go(step, { animated: jump.endsWith("next") });
}

function toggle() {
  // While the button still says Play, a second press must not mean Pause.
  if (byId("play").ariaBusy) return;
  playWhenLoaded((renderer) => (renderer.playing ? renderer.pause() : renderer.play()));
}

async function fetchView(name) {
  const page = get(address(1, name)).then((response) => response.text());
  const [replay, html] = await Promise.all([fetchReplay(root.dataset.frames, name), page]);
  const other = new DOMParser().parseFromString(html, "text/html");
  return { replay, pieces: OF_ONE_VIEW.map((id) => other.getElementById(id)) };
}

async function switchView(renderer, name) {
  const link = root.querySelector(`[data-view="${name}"]`);
  wanted = name;
  if (!views.has(name)) views.set(name, fetchView(name));
  link.ariaBusy = "true";
  try {
    const { replay, pieces } = await views.get(name);
    if (wanted !== name || view === name) return;
    for (const piece of pieces) byId(piece.id).replaceWith(piece);
    view = name;
    // Each view has its own stops, and so its own length.
    scrubber.max = Math.max(replay.frame(replay.last).time, 1);
    renderer.load(replay);
    fillInReview();
  } catch {
    views.delete(name);
    wanted = view;
    toast("That view could not be loaded. Try again.", "error");
  } finally {
    link.ariaBusy = null;
  }
}

const viewFor = ({ needs }) => (needs === undefined || wanted === "all" ? wanted : needs);

function press(renderer, link) {
  const { jump, step, view: name, pace } = link.dataset;
  if (jump) return move(renderer, jump);
  if (name) return switchView(renderer, name);
  if (pace) return renderer.setPace(Number(pace));
  renderer.pause();
  renderer.go(Number(step));
  switchView(renderer, viewFor(link.dataset));
  if (byId("stage").getBoundingClientRect().top < 0) root.scrollIntoView({ behavior: still() ? "auto" : "smooth" });
}

/** Does what this control does, by its link if there are no frames. */
function use(link) {
  if (link) whenLoaded((renderer) => press(renderer, link), () => location.assign(link.getAttribute("href")));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a:is([data-step], [data-view], [data-pace], #play)");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.id === "play") toggle();
  else if (failed || !link.closest("[data-scrubs]")) use(link);
});

// Links to steps were written for the view that the page opened with. This serves "open in a new tab".
document.addEventListener("pointerdown", ({ target }) => {
  const link = target.closest("a[data-step]:not([data-jump])");
  link?.setAttribute("href", address(link.dataset.step, viewFor(link.dataset)));
});

const useJump = (jump) => use(root.querySelector(`[data-jump="${jump}"]`));
const nextView = () => VIEWS[(VIEWS.indexOf(wanted) + 1) % VIEWS.length];

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (isTyping(event) || target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const jump = (event.shiftKey ? TURN_KEYS : KEYS)[key];
  if (jump) useJump(jump);
  else if (key === " " && !target.closest("button, summary, [type=checkbox], [type=radio]")) event.repeat || toggle();
  else if (key === "v") whenLoaded((renderer) => switchView(renderer, nextView()), () => root.querySelector(`[data-view="${nextView()}"]`).click());
  else if (target === scrubber && /^(Arrow|Page)/.test(key)) useJump(/Up|Right/.test(key) ? "next" : "back");
  else return;
  event.preventDefault();
});

function scrubTo(time) {
  whenLoaded((renderer) => {
    renderer.pause();
    renderer.go(time > 0 ? renderer.replay.stepAt(time) : 1);
  });
}

scrubber.addEventListener("input", () => scrubTo(scrubber.valueAsNumber));
scrubber.addEventListener("change", () => whenLoaded(() => {}, () => scrubber.form.submit()));

function scrubAlong(graph, { clientX }) {
  const { left, width } = graph.getBoundingClientRect();
  scrubTo(((clientX - left) / width) * scrubber.max);
}

// On the document, since a graph may come later, and is replaced with the view.
document.addEventListener("pointerdown", (event) => {
  const graph = event.target.closest("[data-scrubs]");
  if (!graph || event.button || failed) return;
  event.preventDefault();
  graph.setPointerCapture(event.pointerId);
  scrubAlong(graph, event);
});

document.addEventListener("pointermove", (event) => {
  const graph = event.target.closest?.("[data-scrubs]");
  if (graph?.hasPointerCapture(event.pointerId)) scrubAlong(graph, event);
});
