// A review that was not ready with the page: shows how far it has come, and then puts it in.

import { address } from "./marks.js";
import { get } from "./replay.js";

const PARTS = ["review-graph", "review"];
// Milliseconds. Most reviews are ready at the first asking.
const FIRST_WAIT = 300;
const LONGEST_WAIT = 3_000;

const byId = (id) => document.getElementById(id);
const pending = () => PARTS.map(byId).filter((part) => "pending" in part.dataset);

let asking = false;

/** `here` gives the step, view and pace that the page shows. `changed` is called after each answer. */
export async function awaitReview(url, here, changed) {
  if (asking) return;
  asking = true;
  for (let wait = FIRST_WAIT; pending().length; wait = Math.min(wait * 1.5, LONGEST_WAIT)) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    const { step, view, pace } = here();
    try {
      const html = await (await get(url + address(step, view, pace))).text();
      // A graph is drawn to the length of one view.
      if (view !== here().view) continue;
      fill(new DOMParser().parseFromString(html, "text/html"));
      changed();
    } catch (error) {
      // The page that a reload gets says why. Anything else, such as a restart, passes.
      if (error.status < 500) fill(byId("review-refused").content);
    }
  }
  asking = false;
}

function fill(answer) {
  for (const part of pending()) {
    const fresh = answer.getElementById(part.id).cloneNode(true);
    // Left alone if it is the same, or the bar would start again each time.
    if (part.innerHTML !== fresh.innerHTML) part.replaceChildren(...fresh.childNodes);
    for (const state of ["data-pending", "data-ready"]) part.toggleAttribute(state, fresh.hasAttribute(state));
  }
  byId("review-download").hidden = !("ready" in byId("review").dataset);
}
