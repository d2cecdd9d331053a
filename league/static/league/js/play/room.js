// A person's seat at a table.

import { readJson } from "../dom.js";
import { CardTable } from "../table/table.js";
import { openRoomSocket, showFrame } from "./follow.js";

// A phone that changes network can hold a dead socket for minutes without knowing.
const PATIENCE_MS = 10_000;

const [ended, news, rematch, resign] = ["ended", "news", "rematch", "resign"].map((id) => document.getElementById(id));
const title = document.title;
const first = readJson("frame");
const table = new CardTable(document.getElementById("table"), { pov: first.seat, onMove: send });
let latest = null;
let socket = null;
let unanswered = null; // A move is sent again after a drop; its ply makes that safe.
let patience = null;

function connect() {
  socket?.close();
  socket = openRoomSocket(receive, () => unanswered && socket.send(unanswered));
}

function send(move) {
  unanswered = { type: "move", ply: latest.ply, move };
  socket.send(unanswered);
  patience = setInterval(connect, PATIENCE_MS);
}

function answered() {
  unanswered = null;
  clearInterval(patience);
}

function receive(frame) {
  if (frame.type === "table") return show(frame);
  if (frame.ply !== unanswered?.ply) return;
  answered();
  table.unlock(frame.detail);
}

async function show(frame) {
  if (frame.status === "closed") return location.reload();
  if (frame.rematch && latest && !latest.rematch) return location.assign(`../${frame.rematch}/`);
  if (frame.ply !== unanswered?.ply || frame.forfeit) answered();
  const drawn = showFrame(table, frame, latest);
  latest = frame;
  document.title = frame.scene.choices.length ? `Your turn · ${title}` : title;
  resign.hidden = frame.status !== "playing";
  await drawn;
  if (latest.status === "finished") offerRematch(latest);
}

function offerRematch({ players, seat, rematch: next }) {
  const others = players.filter(({ bot }, place) => !bot && place !== seat);
  const names = (keen) => others.filter((player) => player.wants_rematch === keen).map(({ name }) => name).join(" and ");
  const waiting = players[seat].wants_rematch && !next;
  ended.hidden = false;
  rematch.disabled = waiting;
  rematch.textContent = next ? "Go to the rematch" : "Rematch";
  if (next) news.textContent = "";
  else if (waiting) news.textContent = `Waiting for ${names(false)} to accept.`;
  else news.textContent = names(true) && `${names(true)} asked for a rematch.`;
}

show(first);
connect();
