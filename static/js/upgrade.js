// After an upgrade this page's scripts no longer fit the server's HTML, so it reloads as soon as that loses nothing.
// A script that is in the middle of something cancels the event "upgrade:reload" on `document`.

const ASK_EVERY = 1000;
const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range])";

let asking;

function isSafe() {
  const typed = [...document.querySelectorAll(TEXT_FIELDS)].some((field) => field.value !== field.defaultValue);
  // Reloading the answer to a form would send the form again.
  if (typed || document.querySelector("dialog[open], body[data-posted]")) return false;
  return document.dispatchEvent(new Event("upgrade:reload", { cancelable: true }));
}

/** Takes the server's answer for a static file. True if the page is reloading now. */
export function reloadIfOutdated(reply) {
  const fingerprint = reply.headers.get("Site-Fingerprint");
  if (!fingerprint || import.meta.url.includes(`/${fingerprint}/`)) return false;
  const attempt = () => {
    if (!isSafe()) return false;
    clearInterval(asking);
    location.reload();
    return true;
  };
  asking ??= setInterval(attempt, ASK_EVERY);
  return attempt();
}
