// The server cuts off a request that is too large, so a large file is sent in parts. A small one is an ordinary post.

import { partsOf } from "./parts.js";

const ANSWER_WITHIN = 120_000;

const form = document.getElementById("upload");
const report = document.getElementById("parts");

/** The large file that is under way. It outlives a failure, so that the next press goes on from there. */
let job;

form?.addEventListener("change", () => {
  job = undefined;
  report.hidden = true;
});

form?.addEventListener("submit", async (event) => {
  const { files: [file], dataset } = form.elements.file;
  if (!(file?.size > dataset.mostBytes)) return;
  event.preventDefault();
  const controls = form.querySelectorAll("button, [type=file]");
  for (const control of controls) control.disabled = true;
  job ??= { parts: await partsOf(file, dataset.mostBytes).catch(() => []), sent: 0, counts: {} };
  show(job.parts.length ? await sendRest().catch(() => "failed") : "unsplittable");
  for (const control of controls) control.disabled = false;
  if (job.sent) refreshList().catch(() => {});
});

/** Returns the state in which it ends. */
async function sendRest() {
  for (const { blob, before } of job.parts.slice(job.sent)) {
    show("sending");
    const body = new FormData(form);
    body.set("file", blob);
    body.set("records_before", before);
    const response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(ANSWER_WITHIN) });
    if (response.status === 429) return "limited";
    if (response.status === 403 || response.redirected) return "forbidden";
    const { errors, ...counts } = await response.json();
    if (errors) {
      report.querySelector("[data-shows=error]").textContent = errors.join(" ");
      return "refused";
    }
    for (const [kind, count] of Object.entries(counts)) job.counts[kind] = (job.counts[kind] ?? 0) + count;
    job.sent += 1;
  }
  return "done";
}

function show(state) {
  for (const line of report.querySelectorAll("[data-state]")) line.hidden = line.dataset.state !== state;
  for (const line of report.querySelectorAll("[data-count]")) {
    const count = job.counts[line.dataset.count];
    line.hidden = !count;
    line.querySelector("b").textContent = count?.toLocaleString("en");
  }
  Object.assign(report.querySelector("progress"), { max: job.parts.length, value: job.sent, hidden: state !== "sending" });
  Object.assign(report, { hidden: false, className: `notice ${{ sending: "", done: "success" }[state] ?? "error"}` });
}

async function refreshList() {
  const page = new DOMParser().parseFromString(await (await fetch(form.action)).text(), "text/html");
  const list = page.getElementById("imports");
  if (list) document.getElementById("imports").replaceWith(list);
}
