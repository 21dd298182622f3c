// The part of a result that offers a rematch. It is fetched again only for news that it does not show yet.

import { goTo } from "./go.js";

// News that comes during a request is weighed afterwards, since the answer may bring it too.
const requests = new Set();
let unweighed = [];
let followed = null;

const table = document.getElementById("table");
const panel = () => document.querySelector("#aftermath[data-match]");

/** True if that settles it. */
function actOn({ match, status, after, live, url }) {
  const here = panel().dataset.match;
  // The panel came with the result, and so after all that the ending stored.
  if (match === here || url === followed) return true;
  if (after !== here) return false;
  const offer = panel().querySelector("[name=follow]");
  if (status === "open") return offer?.value === match;
  if (!offer || !live) return false;
  goTo((followed = url));
  return true;
}

document.addEventListener("htmx:confirm", (event) => {
  const { elt, triggeringEvent } = event.detail;
  const about = triggeringEvent?.detail?.about;
  // What a tournament makes of this match comes with the result too.
  if (about?.ended === table.dataset.match) event.preventDefault();
  if (!about || elt !== panel()) return;
  if (requests.size) unweighed.push(about);
  if (requests.size || actOn(about)) event.preventDefault();
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  if (!panel()?.contains(elt)) return;
  requests.add(xhr);
  xhr.addEventListener("loadend", () => {
    requests.delete(xhr);
    if (requests.size) return;
    const news = unweighed;
    unweighed = [];
    const url = xhr.getResponseHeader("HX-Redirect");
    if (url) followed = url;
    else if (!news.every(actOn)) htmx.trigger(panel(), "stale");
  });
});
