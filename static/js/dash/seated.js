// The controls at a live table, where moves go over its socket.

import { send } from "../seat.js";
import { arranging } from "./arranging.js";
import { takeControl } from "./controls.js";
import { choosingEdge } from "./edges.js";

takeControl({ arrange: arranging, edge: (choices) => choosingEdge(choices, send) });
