// Keeps a card table in step with a room's socket. docs/playing.md describes the frames.

import { readJson } from "../dom.js";
import { LiveSocket } from "../socket.js";

/** A room that has gone, or is no longer ours, is explained by its page. */
export function openRoomSocket(onEvent, onOpen = () => {}) {
  return new LiveSocket(`/ws/rooms/${readJson("key")}/`, {
    onEvent,
    onStatus(status, code) {
      if (status === "open") onOpen();
      if (status === "closed" && code) location.reload();
    },
  });
}

const banner = ({ forfeit, reason }) => forfeit || reason;

/** Shows `frame` on a table that shows `before`. Only the very next move is animated. */
export function showFrame(table, frame, before) {
  const sameGame = frame.number === before?.number;
  if (!sameGame) table.configure({ names: frame.players.map(({ name }) => name) });
  if (sameGame && frame.ply === before.ply && banner(frame) === banner(before)) return null;
  const follows = sameGame && frame.ply === before.ply + 1;
  return table.show(frame.scene, { animate: follows, result: banner(frame) });
}
