// After an upgrade this page's scripts no longer fit the server's HTML, so it reloads as soon as that loses nothing.
// A script that is in the middle of something cancels the event "upgrade:reload" on `document`.

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range])";

/** Takes the server's answer for a static file. */
export function isOutdated(reply) {
  const fingerprint = reply.headers.get("Site-Fingerprint");
  return Boolean(fingerprint) && !import.meta.url.includes(`/${fingerprint}/`);
}

export function mayReload() {
  const typed = [...document.querySelectorAll(TEXT_FIELDS)].some((field) => field.value !== field.defaultValue);
  // Reloading the answer to a form would send the form again.
  if (typed || document.querySelector("dialog[open], body[data-posted]")) return false;
  return document.dispatchEvent(new Event("upgrade:reload", { cancelable: true }));
}
