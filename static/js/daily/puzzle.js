// A puzzle is answered with the table's own controls, and the edge goes in a form.

import { takeControl } from "../dash/controls.js";
import { choosingEdge } from "../dash/edges.js";

function send(move) {
  const form = document.getElementById("answer");
  form.elements.edge.value = JSON.stringify(move);
  form.requestSubmit();
  return 1;
}

takeControl({ edge: (choices) => choosingEdge(choices, send) });

// After Back, the board would still be waiting for the answer to its edge.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
