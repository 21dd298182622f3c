// Ready is on screen before the table's modules have loaded. This notes a press, which seat.js then sends.
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-move=ready]")) document.getElementById("table").dataset.pressedReady = "";
});
