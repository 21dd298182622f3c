// Lines on their way to the server. Each leaves the field whole and at once, and they are sent one at a time, in order.
// One that does not arrive stays in sight. Sending it again is safe, since the server knows it by its key.

const [outbox, unsent, refusal, form] = ["chat-outbox", "chat-unsent", "chat-refusal", "chat-form"].map((id) =>
  document.getElementById(id),
);
const field = form?.elements.text;
let sending = null;

function post(text, typed) {
  const line = unsent.content.firstElementChild.cloneNode(true);
  const key = crypto.getRandomValues(new Uint32Array(3)).join("");
  Object.assign(line.dataset, { text, key, state: "waiting" });
  line.toggleAttribute("data-typed", typed);
  line.querySelector("bdi").textContent = text;
  outbox.append(line);
  outbox.scrollTop = outbox.scrollHeight;
  refusal.textContent = "";
  sendNext();
}

async function sendNext() {
  if (sending) return;
  sending = outbox.querySelector("[data-state=waiting]");
  if (!sending) return;
  const line = sending;
  const { text, key } = line.dataset;
  let xhr;
  line.addEventListener("htmx:beforeSend", ({ detail }) => (xhr = detail.xhr), { once: true });
  await htmx.ajax("POST", outbox.dataset.url, { source: line, swap: "none", values: { text, key } }).catch(() => {});
  if (xhr?.status === 200) line.remove();
  else if (isRefusal(xhr)) refuse(line, xhr.responseText.trim());
  else line.dataset.state = "failed";
  sending = null;
  sendNext();
}

const isRefusal = (xhr) => xhr?.status < 500 && xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");

// A typed line goes back to be mended, unless it would get in the way of another.
function refuse(line, why) {
  refusal.textContent = why;
  const typed = line.hasAttribute("data-typed");
  if (typed && (field.value || outbox.children.length > 1)) return (line.dataset.state = "failed");
  if (typed) field.value = line.dataset.text;
  line.remove();
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  post(field.value, true);
  field.value = "";
});
document.querySelector(".chat-phrases")?.addEventListener("click", ({ target, detail: clicks }) => {
  if (target.matches("button") && clicks < 2) post(target.value, false);
});
outbox.addEventListener("click", ({ target }) => {
  const line = target.closest("li");
  if (target.matches("[data-discard]")) line.remove();
  if (!target.matches("[data-again]")) return;
  line.dataset.state = "waiting";
  refusal.textContent = "";
  sendNext();
});
document.addEventListener("upgrade:reload", (event) => outbox.children.length && event.preventDefault());
// The line itself says what became of it.
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  outbox.addEventListener(failure, (event) => event.stopPropagation());
}
