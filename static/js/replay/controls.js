// The replay's buttons, keys and scrubbers. Until the frames are here, and if they never come, the links do the work.

import "../countdown.js";
import { still } from "../motion.js";
import { toast } from "../site.js";
import { WAYS, address, follow, mark, markTime, scrubber } from "./marks.js";
import { Projector } from "./projector.js";
import { fetchReel } from "./reel.js";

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

const loading = fetchReel(replay.dataset.frames, view).then((reel) => {
  views.set(view, Promise.resolve({ reel, pieces: OF_ONE_VIEW.map(byId) }));
  const projector = new Projector(reel, Number(query.get("step")), () => changed(projector));
  projector.setPace(Number(replay.querySelector("[data-pace][aria-current]").dataset.pace));
  projector.go(projector.step);
  if (query.get("play") === "1" && projector.step < reel.last) projector.play();
  replay.dataset.loaded = "";
  return projector;
});
let failed = false;
loading.catch(() => (failed = true));

/** What is asked for while the frames are on their way is done when they arrive. */
const whenLoaded = (act, otherwise) => loading.then(act, otherwise ?? (() => {}));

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

const toggle = (projector) => (projector.playing ? projector.pause() : projector.play());

async function fetchView(name) {
  const page = fetch(address(1, name)).then((response) => (response.ok ? response.text() : Promise.reject(response)));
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
  if (!step) return toggle(projector);
  projector.pause();
  projector.go(Number(step));
  lookFrom(projector, viewFor(link.dataset));
  if (byId("stage").getBoundingClientRect().top < 0) replay.scrollIntoView({ behavior: still() ? "auto" : "smooth" });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a:is([data-step], [data-view], [data-pace], #play)");
  if (!link || failed || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.closest("[data-scrubs]")) return;
  whenLoaded((projector) => press(projector, link), () => location.assign(link.getAttribute("href")));
});

// Links to steps were written for the view that the page opened with. This serves "open in a new tab".
document.addEventListener("pointerdown", ({ target }) => {
  const link = target.closest("a[data-step]:not([data-way])");
  link?.setAttribute("href", address(link.dataset.step, viewFor(link.dataset)));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target !== scrubber && target.closest("input, textarea, select, dialog");
  if (typing || failed || event.ctrlKey || event.metaKey || event.altKey) return;
  const way = (event.shiftKey ? TURN_KEYS : KEYS)[key];
  if (way) whenLoaded((projector) => move(projector, way));
  else if (key === " " && !target.closest("button, summary")) event.repeat || whenLoaded(toggle);
  else if (key.toLowerCase() === "v") whenLoaded((projector) => lookFrom(projector, VIEWS[(VIEWS.indexOf(wanted) + 1) % 3]));
  else if (target === scrubber && /^(Arrow|Page)/.test(key)) whenLoaded((projector) => move(projector, /Up|Right/.test(key) ? "next" : "back"));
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
scrubber.addEventListener("change", () => failed && scrubber.form.submit());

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
