// The status page asks on a timer: a worker that has died sends no event.

import { refresh } from "./live.js";

const EVERY_MS = 3000;

setInterval(() => refresh(document.getElementById("status")), EVERY_MS);
