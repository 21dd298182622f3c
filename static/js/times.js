// Shows each <time data-style> in the reader's own zone. The words stay English, like the sentences around them.

const DAY = { day: "numeric", month: "short", year: "numeric" };
const MINUTE = { hour: "2-digit", minute: "2-digit" };
const SECOND = { ...MINUTE, second: "2-digit" };
const STYLES = { day: DAY, minute: { ...DAY, ...MINUTE }, second: { ...DAY, ...SECOND }, clock: SECOND };

function localise() {
  for (const time of document.querySelectorAll("time[datetime]:not([title])")) {
    const [moment, style] = [new Date(time.dateTime), STYLES[time.dataset.style]];
    time.title = moment.toLocaleString("en-GB", { ...STYLES.minute, timeZoneName: "short" });
    if (style) time.textContent = moment.toLocaleString("en-GB", style);
  }
  if (document.querySelector("[data-counts-to]")) import("./tournaments/clock.js");
}

localise();
document.addEventListener("htmx:load", localise);
