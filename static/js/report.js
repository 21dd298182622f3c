// The report dialog, which htmx appends to the body.

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // A replay keeps its step in the address as it plays.
  if ("reportsStep" in detail.elt.dataset) detail.parameters.step = new URLSearchParams(location.search).get("step");
});

document.addEventListener("htmx:afterSwap", () => {
  for (const dialog of document.querySelectorAll("dialog[data-report]:not([open])")) {
    if (document.querySelector("dialog[data-report][open]")) {
      dialog.remove(); // The second half of a double click.
      continue;
    }
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  }
});

document.addEventListener("click", ({ target }) => target.closest("[data-closes]")?.closest("dialog").close());
