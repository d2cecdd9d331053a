// The one card table. It draws the scenes that the server sends (games/scene.py) for watching,
// replaying and playing, and knows no game's rules.

import { el, motionAllowed, sleep } from "../dom.js";
import { Chooser } from "./chooser.js";
import { drawCalls, drawLastMove, drawScene } from "./draw.js";
import { cardsTaken, follows, markTaken, slideCards, sweepToPiles, withCardLaid } from "./motion.js";
import { narrate, resultOf } from "./words.js";

const LAY_MS = 320;
const LOOK_MS = 600;
const SWEEP_MS = 300;
const LONGEST_BACKLOG = 4;
const SENTENCES_KEPT = 4;

export class CardTable {
  #root;
  #settings = { names: [], pov: 0, speed: 1, announce: true };
  #chooser = null;
  #shown = null;
  #result = "";
  #handSize = 0;
  #queue = Promise.resolve();
  #backlog = 0;
  #jumps = 0; // A jump abandons every animation that was queued before it.
  #board = el("div", { class: "board" });
  #calls = el("div", { class: "calls" });
  #lastMove = el("p", { class: "last-move", "aria-hidden": "true" });
  #prompt = el("div", { class: "prompt", role: "status" });
  #narration = el("div", { class: "visually-hidden", role: "log" });

  /** With `onMove(notation)` the seat `pov` is played from this table. */
  constructor(root, { onMove, label = "Card table", ...settings }) {
    this.#root = root;
    root.classList.add("card-table");
    root.classList.toggle("playable", Boolean(onMove));
    root.setAttribute("role", "group");
    root.setAttribute("aria-label", label);
    const commentary = el("div", { class: "commentary" }, this.#lastMove, onMove ? this.#prompt : null);
    root.replaceChildren(el("div", { class: "felt" }, this.#board, commentary, this.#calls), this.#narration);
    if (onMove) this.#chooser = new Chooser(root, this.#prompt, onMove);
    this.configure(settings);
  }

  /** Changes any of `names` (by seat), `pov` (the seat at the bottom), `speed` and `announce`. */
  configure(settings) {
    Object.assign(this.#settings, settings);
    const changesLook = "names" in settings || "pov" in settings;
    if (changesLook && this.#shown && !this.#backlog) this.#settle(this.#shown, this.#result);
  }

  /** Shows `scene` after those already queued. `result` ends a game that the cards did not end. */
  show(scene, { animate = true, result = "" } = {}) {
    if (!animate || !this.#shown) {
      this.#jumps += 1;
      this.#backlog = 0;
      this.#settle(scene, result);
      return (this.#queue = Promise.resolve());
    }
    const jumps = this.#jumps;
    this.#backlog += 1;
    this.#root.ariaBusy = "true";
    return (this.#queue = this.#queue.then(() => this.#advance(scene, result, () => jumps === this.#jumps)));
  }

  /** Lets the player choose again after a move that was refused or not sent. */
  unlock(message) {
    if (!this.#backlog && !this.#result) this.#chooser.offer(this.#shown, message);
  }

  async #advance(scene, result, stillWanted) {
    const pause = async (milliseconds) => {
      await sleep(milliseconds / this.#settings.speed);
      return stillWanted();
    };
    if (!stillWanted()) return;
    const acted = follows(scene, this.#shown) && this.#backlog <= LONGEST_BACKLOG && !document.hidden;
    const moving = acted && motionAllowed();
    const captures = moving && cardsTaken(scene.last).length > 0;
    if (captures) {
      this.#slide(() => this.#draw(withCardLaid(this.#shown, scene.last)), scene.last);
      this.#calls.replaceChildren();
      this.#chooser?.offer(null);
      markTaken(this.#board, scene.last);
      if (!(await pause(LAY_MS + LOOK_MS))) return;
      sweepToPiles(this.#board, scene.last, SWEEP_MS / this.#settings.speed);
      if (!(await pause(SWEEP_MS))) return;
    }
    this.#backlog -= 1;
    if (!moving) return this.#settle(scene, result);
    this.#slide(() => this.#settle(scene, result), captures ? null : scene.last);
    await pause(LAY_MS);
  }

  #slide(redraw, last) {
    slideCards(this.#board, redraw, LAY_MS / this.#settings.speed, last);
  }

  #settle(scene, result) {
    const look = this.#settings;
    const ending = result || resultOf(scene, look.names);
    const sentence = narrate(scene, look.names, ending);
    [this.#shown, this.#result] = [scene, result];
    this.#draw(ending ? { ...scene, over: true } : scene);
    this.#lastMove.replaceChildren(...drawLastMove(scene, look));
    this.#calls.replaceChildren(...drawCalls(scene, look));
    if (ending) this.#board.append(el("p", { class: "result" }, ending));
    this.#root.dataset.state = ending ? "over" : "waiting";
    this.#root.ariaBusy = this.#backlog ? "true" : null;
    this.#chooser?.offer(ending || this.#backlog || scene.turn !== look.pov ? null : scene);
    if (look.announce) this.#say(sentence);
  }

  #draw(scene) {
    // Room for the fullest hand is kept all game, so that the page below does not jump about.
    if (!scene.last) this.#handSize = 0;
    this.#handSize = Math.max(this.#handSize, ...scene.hands.map((hand) => hand.length));
    const pressable = () => [...this.#board.querySelectorAll(".hand button")];
    const focused = pressable().indexOf(document.activeElement);
    const hadFocus = this.#board.contains(document.activeElement) || document.activeElement === this.#root;
    const look = { ...this.#settings, player: Boolean(this.#chooser), handSize: this.#handSize };
    this.#root.dataset.seats = scene.hands.length;
    this.#board.replaceChildren(...drawScene(scene, look));
    if (!hadFocus) return;
    this.#root.tabIndex = -1;
    (pressable()[Math.max(focused, 0)] ?? pressable().at(-1) ?? this.#root).focus({ preventScroll: true });
  }

  #say(sentence) {
    const log = this.#narration;
    if (!sentence || log.lastChild?.textContent === sentence) return;
    log.append(el("p", {}, sentence));
    if (log.children.length > SENTENCES_KEPT) log.firstChild.remove();
  }
}
