// The replay's buttons, keys and scrubbers. Until the frames are here, and if they never come, the links do the work.

import "../countdown.js";
import { isTyping, keyOf } from "../keys.js";
import { still } from "../motion.js";
import { toast } from "../site.js";
import { WAYS, address, follow, mark, markTime, scrubber } from "./marks.js";
import { Projector } from "./projector.js";
import { fetchReel, get } from "./reel.js";

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const TURN_KEYS = { ArrowLeft: "turn_back", ArrowRight: "turn_next" };
const VIEWS = ["0", "1", "all"];
const OF_ONE_VIEW = ["stage", "moves"];

const replay = document.getElementById("replay");
const query = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);

let view = query.get("view");
let wanted = view;
let animation;
const views = new Map();

follow(byId("moves"), Number(query.get("step")));

let failed;
let loading = load();
if (query.get("play") === "1") playWhenLoaded((projector) => projector.step < projector.reel.last && projector.play());

function load() {
  failed = false;
  const attempt = fetchReel(replay.dataset.frames, view).then((reel) => {
    views.set(view, Promise.resolve({ reel, pieces: OF_ONE_VIEW.map(byId) }));
    const projector = new Projector(reel, Number(query.get("step")), () => changed(projector));
    projector.setPace(Number(replay.querySelector("[data-pace][aria-current]").dataset.pace));
    projector.go(projector.step);
    replay.dataset.loaded = "";
    return projector;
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
  if (!("loaded" in replay.dataset)) Object.assign(button, { ariaLabel: "Play", ariaBusy: "true" });
  await whenLoaded(act);
  button.ariaBusy = null;
}

function changed(projector) {
  mark(projector, view);
  cancelAnimationFrame(animation);
  const sweep = () => {
    markTime(projector);
    animation = requestAnimationFrame(sweep);
  };
  if (projector.playing) animation = requestAnimationFrame(sweep);
}

function move(projector, way) {
  projector.pause();
  const step = WAYS[way](projector);
  if (step !== projector.step) projector.go(step, { animated: way.endsWith("next") });
}

function toggle() {
  // While the button still says Play, a second press must not mean Pause.
  if (byId("play").ariaBusy) return;
  playWhenLoaded((projector) => (projector.playing ? projector.pause() : projector.play()));
}

async function fetchView(name) {
  const page = get(address(1, name)).then((response) => response.text());
  const [reel, html] = await Promise.all([fetchReel(replay.dataset.frames, name), page]);
  const other = new DOMParser().parseFromString(html, "text/html");
  return { reel, pieces: OF_ONE_VIEW.map((id) => other.getElementById(id)) };
}

async function lookFrom(projector, name) {
  const link = replay.querySelector(`[data-view="${name}"]`);
  wanted = name;
  if (!views.has(name)) views.set(name, fetchView(name));
  link.ariaBusy = "true";
  try {
    const { reel, pieces } = await views.get(name);
    if (wanted !== name || view === name) return;
    for (const piece of pieces) byId(piece.id).replaceWith(piece);
    view = name;
    projector.load(reel);
  } catch {
    views.delete(name);
    wanted = view;
    toast("That view could not be loaded. Try again.", "error");
  } finally {
    link.ariaBusy = null;
  }
}

const viewFor = ({ needs }) => (needs === undefined || wanted === "all" ? wanted : needs);

function press(projector, link) {
  const { way, step, view: name, pace } = link.dataset;
  if (way) return move(projector, way);
  if (name) return lookFrom(projector, name);
  if (pace) return projector.setPace(Number(pace));
  projector.pause();
  projector.go(Number(step));
  lookFrom(projector, viewFor(link.dataset));
  if (byId("stage").getBoundingClientRect().top < 0) replay.scrollIntoView({ behavior: still() ? "auto" : "smooth" });
}

/** Does what this control does, by its link if there are no frames. */
function use(link) {
  if (link) whenLoaded((projector) => press(projector, link), () => location.assign(link.getAttribute("href")));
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
  const link = target.closest("a[data-step]:not([data-way])");
  link?.setAttribute("href", address(link.dataset.step, viewFor(link.dataset)));
});

const useWay = (way) => use(replay.querySelector(`[data-way="${way}"]`));
const nextView = () => VIEWS[(VIEWS.indexOf(wanted) + 1) % VIEWS.length];

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (isTyping(event) || target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const way = (event.shiftKey ? TURN_KEYS : KEYS)[key];
  if (way) useWay(way);
  else if (key === " " && !target.closest("button, summary, [type=checkbox], [type=radio]")) event.repeat || toggle();
  else if (key === "v") whenLoaded((projector) => lookFrom(projector, nextView()), () => replay.querySelector(`[data-view="${nextView()}"]`).click());
  else if (target === scrubber && /^(Arrow|Page)/.test(key)) useWay(/Up|Right/.test(key) ? "next" : "back");
  else return;
  event.preventDefault();
});

function scrubTo(time) {
  whenLoaded((projector) => {
    projector.pause();
    projector.go(time > 0 ? projector.reel.stepAt(time) : 1);
  });
}

scrubber.addEventListener("input", () => scrubTo(scrubber.valueAsNumber));
scrubber.addEventListener("change", () => whenLoaded(() => {}, () => scrubber.form.submit()));

for (const graph of document.querySelectorAll("[data-scrubs]")) {
  const point = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    scrubTo(((clientX - left) / width) * scrubber.max);
  };
  graph.addEventListener("pointerdown", (event) => {
    if (event.button || failed) return;
    event.preventDefault();
    graph.setPointerCapture(event.pointerId);
    point(event);
  });
  graph.addEventListener("pointermove", (event) => graph.hasPointerCapture(event.pointerId) && point(event));
}
