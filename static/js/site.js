// What every page can do: menus, dialogs (data-opens="ID"), copy buttons (data-copies="ID") and toasts.

import "./times.js";

const TOAST_MS = 5000;

export function toast(text, tone = "") {
  const toasts = document.getElementById("toasts");
  if ([...toasts.children].some((shown) => shown.textContent === text)) return;
  const note = Object.assign(document.createElement("p"), { className: `toast ${tone}`, textContent: text });
  toasts.append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // Plain http has no navigator.clipboard.
    if (!document.execCommand("copy")) return toast("Copy the selected text by hand.");
  }
  toast("Copied.");
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  const { opens, copies } = target.closest("[data-opens], [data-copies]")?.dataset ?? {};
  if (opens) document.getElementById(opens).showModal();
  if (copies) copy(document.getElementById(copies));
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// Each connection brings the banner, and a screen reader would read it out again.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target.id !== "site-banner") return;
  detail.shouldSwap = detail.target.textContent.trim() !== detail.fragment.textContent.trim();
});

// htmx leaves the page as it is when a request fails, which would look like a dead button.
function explainFailure({ detail }) {
  if (detail.requestConfig?.verb === "get" && !detail.requestConfig.triggeringEvent?.isTrusted) return;
  const reasons = {
    0: "The server cannot be reached.",
    429: "Too many tries. Wait a moment.",
    503: "The site is busy. Try again in a moment.",
  };
  toast(reasons[detail.xhr.status] ?? "That did not work. Reload the page and try again.", "error");
}
document.addEventListener("htmx:sendError", explainFailure);
document.addEventListener("htmx:responseError", explainFailure);

// A fragment that was turned away is out of date, just as after a lost connection.
let catchingUp = null;
document.addEventListener("htmx:responseError", ({ detail: { xhr, requestConfig } }) => {
  const seconds = xhr.status === 503 && requestConfig.verb === "get" && Number(xhr.getResponseHeader("Retry-After"));
  if (!seconds) return;
  catchingUp ??= setTimeout(() => {
    catchingUp = null;
    htmx.trigger(document.body, "pushed:connected");
  }, seconds * 1000 * (1 + Math.random()));
});
