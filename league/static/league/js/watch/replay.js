// The controls of a replay. They drive one game, or a game and its twin together.

import { readJson, sleep } from "../dom.js";
import { Reel } from "./reel.js";

const MOVE_MS = 800;
const ADDRESS_DELAY_MS = 150; // Browsers refuse a flood of history changes, as from scrubbing.
const KEYS = { ArrowLeft: "previous", ArrowRight: "next", " ": "play" };

const { games, pov, start } = readJson("replay");
const reels = [...document.querySelectorAll("[data-reel]")].map(
  (root, index) => new Reel(root, games[index], { pov, announce: index === 0 }),
);
const controls = document.querySelector(".transport");
const [scrubber, speed, counter] = ["input", "select", "[data-counter]"].map((part) => controls.querySelector(part));
const playButton = controls.querySelector('[data-action="play"]');
const end = Math.max(...reels.map((reel) => reel.length));
let position = null;
let playing = null;
let addressTimer = null;

function withPosition(address) {
  const url = new URL(address);
  url.searchParams.set("move", position);
  return url.href;
}

function show(wanted, { animate = false } = {}) {
  const move = Math.max(0, Math.min(wanted, end));
  if (move === position) return null;
  if (position !== null) {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", withPosition(location.href)), ADDRESS_DELAY_MS);
  }
  position = scrubber.value = move;
  counter.textContent = scrubber.ariaValueText = `Move ${move} of ${end}`;
  for (const link of document.querySelectorAll("a[data-keep-move]")) link.href = withPosition(link.href);
  document.getElementById("move-link").value = withPosition(location.href);
  return Promise.all(reels.map((reel) => reel.show(move, animate)));
}

function setPlaying(run) {
  playing = run;
  playButton.ariaLabel = run ? "Pause" : "Play";
  playButton.classList.toggle("playing", Boolean(run));
}

async function play() {
  const run = Symbol("run"); // Pausing and playing again must not leave two loops stepping.
  setPlaying(run);
  if (position === end) show(0);
  while (playing === run && position < end) {
    await show(position + 1, { animate: true });
    if (position < end) await sleep(MOVE_MS / speed.value);
  }
  if (playing === run) setPlaying(null);
}

function jump(move, options) {
  setPlaying(null);
  show(move, options);
}

const actions = {
  first: () => jump(0),
  previous: () => jump(position - 1),
  play: () => (playing ? setPlaying(null) : play()),
  // Someone stepping faster than the cards fly wants the position, not the flight.
  next: () => jump(position + 1, { animate: !document.querySelector(".card-table[aria-busy]") }),
  last: () => jump(end),
};

document.addEventListener("click", (event) => {
  const { action, position: wanted } = event.target.closest("[data-action], [data-position]")?.dataset ?? {};
  if (action) actions[action]();
  if (!wanted || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  jump(Number(wanted));
});

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  const taken = event.target.closest(action === "play" ? "input, select, button, summary" : "input, select");
  if (!action || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[action]();
});

const applySpeed = () => reels.forEach((reel) => (reel.speed = Number(speed.value)));
speed.addEventListener("change", applySpeed);
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber));
scrubber.max = end;
applySpeed();
show(start);
