// The server cuts off a request that is too large, so say so before it is sent.

document.querySelector("[data-most-bytes]")?.addEventListener("change", ({ target: field }) => {
  field.setCustomValidity(field.files[0]?.size > field.dataset.mostBytes ? "The file is larger than 1 MB." : "");
  field.reportValidity();
});
