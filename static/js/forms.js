// What every post needs besides its fields.

// Logging in or signing up replaces the CSRF cookie, so the token that another tab was rendered with goes stale.
export const newestToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

// The server answers a form that is sent twice only once. After Back, the same form is a new one.
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let pageView = randomId();
addEventListener("pageshow", ({ persisted }) => persisted && (pageView = randomId()));

function renewToken(fields) {
  if (fields.has("csrfmiddlewaretoken") && newestToken()) fields.set("csrfmiddlewaretoken", newestToken());
}

document.addEventListener("formdata", ({ formData }) => {
  if (!formData.has("csrfmiddlewaretoken")) return;
  renewToken(formData);
  formData.set("page_view", pageView);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  renewToken(detail.formData);
  if (newestToken()) detail.headers["X-CSRFToken"] = newestToken();
});
