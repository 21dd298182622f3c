// Every sound is made here with Web Audio, so there is nothing to download: play("card").

const STALE_AFTER = 500;

let context;

export const muted = () => document.documentElement.dataset.sound === "off";

function envelope(at, length, volume) {
  const gain = context.createGain();
  const start = context.currentTime + at;
  gain.gain.setValueAtTime(0, start);
  gain.gain.linearRampToValueAtTime(volume, start + 0.005);
  gain.gain.exponentialRampToValueAtTime(0.001, start + length);
  gain.connect(context.destination);
  return gain;
}

function sweep(frequency, from, to, at, length) {
  frequency.setValueAtTime(from, context.currentTime + at);
  frequency.exponentialRampToValueAtTime(to, context.currentTime + at + length);
}

function tone(pitch, { at = 0, length = 0.15, to = pitch, volume = 0.15, type = "sine" } = {}) {
  const source = new OscillatorNode(context, { type });
  sweep(source.frequency, pitch, to, at, length);
  source.connect(envelope(at, length, volume));
  source.start(context.currentTime + at);
  source.stop(context.currentTime + at + length);
}

function noise(pitch, { at = 0, length = 0.06, to = pitch, volume = 0.4 } = {}) {
  const buffer = context.createBuffer(1, Math.ceil(context.sampleRate * length), context.sampleRate);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  const filter = new BiquadFilterNode(context, { type: "bandpass" });
  sweep(filter.frequency, pitch, to, at, length);
  source.connect(filter).connect(envelope(at, length, volume));
  source.start(context.currentTime + at);
}

function tune(pitches, step, options) {
  pitches.forEach((pitch, index) => tone(pitch, { at: index * step, length: step * 3, type: "triangle", ...options }));
}

const PALETTE = {
  pick: () => noise(3200, { length: 0.03, volume: 0.2 }),
  card: () => (noise(1900), tone(170, { length: 0.07, to: 90 })),
  draw: () => noise(1400, { length: 0.12, to: 3600, volume: 0.25 }),
  flip: () => (noise(2600, { length: 0.04 }), noise(1500, { at: 0.07 })),
  shuffle: () => Array.from({ length: 9 }, (_, index) => noise(2000 + index * 120, { at: index * 0.04, volume: 0.25 })),
  tick: () => tone(660, { length: 0.12 }),
  go: () => tone(990, { length: 0.4, volume: 0.2 }),
  turn: () => tune([587, 880], 0.08),
  warn: () => tune([740, 740], 0.14, { length: 0.12, type: "square", volume: 0.05 }),
  beaten: () => tone(420, { to: 260, type: "triangle" }),
  refused: () => tone(130, { length: 0.2, type: "sawtooth", volume: 0.1 }),
  win: () => tune([523, 659, 784, 1047], 0.1),
  lose: () => tune([392, 330, 262], 0.16),
  tie: () => tune([440, 440], 0.16),
  engine: () => tone(60, { length: 0.5, to: 170, type: "sawtooth", volume: 0.12 }),
  brakes: () => (tone(1900, { length: 0.8, to: 1200, type: "sawtooth", volume: 0.04 }), noise(2800, { length: 0.8, to: 900 })),
  crash: () => (noise(1400, { length: 0.9, to: 90, volume: 0.9 }), tone(110, { length: 0.5, to: 35, volume: 0.4 })),
  horn: () => {
    for (const [at, length] of [[0, 0.2], [0.18, 0.2], [0.36, 1.3]]) {
      for (const pitch of [466, 470, 587, 698]) tone(pitch, { at, length, type: "sawtooth", volume: 0.08 });
    }
  },
};

export function play(name) {
  if (!wake()) return;
  if (context.state === "running") return void PALETTE[name]();
  // Waking takes a moment. A sound that has waited longer is dropped, or they would all burst out at the first press.
  const askedAt = performance.now();
  context.resume().then(() => performance.now() - askedAt < STALE_AFTER && !muted() && PALETTE[name]());
}

// Whether a press on the page before this one counts is up to the browser, and cannot be asked. So try, and try again
// at every press. Meanwhile <html> has data-sound-locked.
function wake() {
  if (!window.AudioContext || muted()) return false;
  if (!context) {
    context = new AudioContext();
    const mark = () => document.documentElement.toggleAttribute("data-sound-locked", context.state !== "running");
    context.addEventListener("statechange", mark);
    setTimeout(mark, STALE_AFTER);
  }
  if (context.state !== "running") context.resume();
  return true;
}
// A mouse counts as it goes down, a finger as it lifts, and in Safari only touchend and click do.
for (const press of ["pointerdown", "pointerup", "touchend", "click", "keydown", "change"]) addEventListener(press, wake, true);
wake();
