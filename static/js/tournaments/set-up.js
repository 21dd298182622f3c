// The set-up form shows only what applies, and tells the server the organiser's time zone.

const SUGGESTED_STEP = 15 * 60_000;

const form = document.getElementById("set-up");
const fields = form.elements;

function suggestedStart() {
  const moment = new Date(Math.ceil(Date.now() / SUGGESTED_STEP + 0.5) * SUGGESTED_STEP);
  return new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function follow() {
  for (const part of form.querySelectorAll("[data-if]")) {
    part.hidden = fields[part.dataset.if].value !== part.dataset.is;
    // A hidden field that is invalid would stop the form without a word.
    for (const field of part.querySelectorAll("[type=number], [type=datetime-local]")) field.readOnly = part.hidden;
  }
  fields.utc_offset.value = -new Date(fields.starts_at.value || Date.now()).getTimezoneOffset();
}

form.addEventListener("change", ({ target }) => {
  if (target.name === "start") fields.starts_at.value ||= suggestedStart();
  follow();
});
// After Back, the browser puts the choices back without an event.
addEventListener("pageshow", follow);
follow();

fields.time_zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
for (const note of form.querySelectorAll("[data-zone]")) note.hidden = note.dataset.zone === "unknown";
form.querySelector("[aria-invalid]")?.focus();
