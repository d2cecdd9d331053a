// A room with an open seat. Its page is drawn again whenever someone arrives or leaves.

import { readJson } from "../dom.js";
import { openRoomSocket } from "./follow.js";

const gist = ({ status, players }) => JSON.stringify([status, players.map(({ name }) => name)]);
const drawn = gist(readJson("frame"));

openRoomSocket((frame) => gist(frame) === drawn || location.reload());
