// Shows a replay's frames on the board, and plays them against one clock so that lateness never adds up.

import { announce, setTimeSource } from "../board.js";

// More frames than this at once, as after a hidden tab, are jumped to instead of animated.
const MOST_ANIMATED = 6;

export class FrameRenderer {
  pace = 1;
  #time = 0;
  #since = null;
  #timer;

  /** The page already shows this step. `changed` is called after every change of step or of state. */
  constructor(replay, step, changed) {
    Object.assign(this, { replay, step, changed });
    this.#time = replay.frame(step).time;
    setTimeSource(() => this.matchTime);
  }

  get playing() {
    return this.#since !== null;
  }

  get time() {
    return this.#time + (this.playing ? (performance.now() - this.#since) * this.pace : 0);
  }

  /** What the board's countdowns run on. They race through a wait that has been shortened. */
  get matchTime() {
    const from = this.replay.frame(this.step);
    const to = this.replay.frame(this.step + 1) ?? from;
    return from.at + (to.at - from.at) * Math.min((this.time - from.time) / (to.time - from.time || Infinity), 1);
  }

  go(step, { animated = false } = {}) {
    const playing = this.playing;
    this.#stop();
    this.#time = this.replay.frame(step).time;
    this.#show(step, animated);
    if (playing) this.#run();
    this.changed();
  }

  play() {
    if (this.step === this.replay.last) this.go(1);
    this.#run();
    this.changed();
  }

  pause() {
    this.#stop();
    this.changed();
  }

  setPace(pace) {
    const playing = this.playing;
    this.#stop();
    this.pace = pace;
    if (playing) this.#run();
    this.changed();
  }

  /** Another view of the same match, whose empty or outdated board has just been put on the page. */
  load(replay) {
    const into = Math.max(this.time - this.replay.frame(this.step).time, 0);
    const playing = this.playing;
    this.#stop();
    this.replay = replay;
    this.#time = replay.frame(this.step).time + into;
    this.#show(this.step, false, {});
    if (playing) this.#run();
    this.changed();
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#time = this.time;
    this.#since = null;
  }

  #run() {
    this.#stop();
    this.#since = performance.now();
    this.#schedule();
  }

  #schedule() {
    const next = this.replay.frame(this.step + 1);
    if (!next) return this.#stop();
    this.#timer = setTimeout(() => this.#onTimeout(), (next.time - this.time) / this.pace);
  }

  #onTimeout() {
    const step = this.replay.stepAt(Math.max(this.time, this.replay.frame(this.step + 1).time));
    this.#show(step, true);
    this.#schedule();
    this.changed();
  }

  #show(step, animated, shown = this.replay.frame(this.step).regions) {
    const { replay } = this;
    const passed = animated ? Array.from({ length: step - this.step }, (_, n) => replay.frame(this.step + 1 + n).cues) : [];
    const told = passed.filter(Boolean);
    const jumped = !animated || told.length > MOST_ANIMATED || document.hidden;
    announce("before");
    for (const [id, part] of Object.entries(replay.frame(step).regions)) {
      if (shown[id] !== part) document.getElementById(id).innerHTML = replay.parts[part];
    }
    this.step = step;
    const cues = document.getElementById("cues");
    // A screen reader cannot keep up with playback, but should hear each step that is asked for.
    cues.ariaLive = this.playing ? "off" : "polite";
    cues.innerHTML = jumped ? replay.frame(step).cues : told.join("");
    announce("changed", { cues: jumped ? [] : [...cues.children], jumped });
  }
}
