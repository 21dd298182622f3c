// Keeps every tournaments/_time.html counting down by the server's clock. times.js loads this where there is one.

const NEAR_S = 3 * 3600;

// Of the wall clock, since performance.now() stands still while a phone sleeps.
let offset = null;

async function askTheServer() {
  const asked = Date.now();
  try {
    const { now } = await (await fetch("/tournaments/now.json")).json();
    offset = now - (asked + Date.now()) / 2;
  } catch {
    offset ??= 0;
  }
  tick();
}

function spell(seconds) {
  const pad = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}:${pad(seconds)}` : `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(seconds)}`;
}

function tick() {
  if (offset === null) return;
  for (const timer of document.querySelectorAll("[data-counts-to]")) {
    const left = Math.max(0, Math.ceil((new Date(timer.dataset.countsTo) - Date.now() - offset) / 1000));
    const when = left > NEAR_S ? "far" : left ? "near" : "due";
    for (const part of timer.children) part.toggleAttribute("hidden", part.dataset.when !== when);
    const digits = timer.querySelector("b");
    if (digits.textContent !== spell(left)) digits.textContent = spell(left);
  }
}

askTheServer();
setInterval(tick, 250);
document.addEventListener("htmx:load", tick);
document.addEventListener("pushed:connected", askTheServer);
