// A table that is only looked at, in the projector's frame.

import "../seat.js";
import "../countdown.js";
