// What the table calls out: the 3-2-1, the stall warning and the winner's shout.

import { now } from "../board.js";
import { animate, pop } from "../motion.js";
import { muted, play } from "../sound.js";
import { find, flash } from "./places.js";

const SHOUT_LASTS = 1700;
const CONFETTI = 28;

const followed = new WeakSet();

function count(shown, most, last) {
  if (!shown.isConnected) return;
  const left = Math.min(Math.max(Math.ceil((shown.dataset.goAt - now()) / 1000), 1), most);
  if (left !== last) {
    shown.textContent = left;
    pop(shown);
    play("tick");
  }
  setTimeout(count, 40, shown, most, left);
}

export function followCall() {
  const call = find("#call > *");
  if (!call || followed.has(call)) return;
  followed.add(call);
  if (call.dataset.goAt) count(call, Number(call.textContent));
  if (call.dataset.endsAt) {
    call.style.setProperty("--lasts", `${Math.max(call.dataset.endsAt - now(), 0)}ms`);
    play("warn");
  }
}

function say(word) {
  // Only a voice on this device: the others are fetched from somebody's server.
  const voice = window.speechSynthesis?.getVoices().find(({ localService, lang }) => localService && lang.startsWith("en"));
  if (!voice || muted()) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(word), { voice, pitch: 1.8, rate: 0.6 }));
}

async function throwCard(shout) {
  const card = Object.assign(document.createElement("span"), { className: "card back" });
  const [angle, reach] = [Math.random() * 2 * Math.PI, Math.hypot(shout.clientWidth, shout.clientHeight) * 0.6];
  const translate = ["0 0", `${Math.cos(angle) * reach}px ${Math.sin(angle) * reach}px`];
  shout.append(card);
  const timing = { duration: 800 + Math.random() * 500, easing: "ease-out", delay: Math.random() * 500, fill: "backwards" };
  await animate(card, { translate, rotate: ["0deg", `${Math.random() * 1440 - 720}deg`], scale: [0.4, 1.3] }, timing);
  card.remove();
}

export function yell() {
  const shout = find(".speed-shout");
  flash(shout, SHOUT_LASTS);
  play("horn");
  say(shout.textContent.toLowerCase());
  for (let thrown = shout.querySelectorAll(".card").length; thrown < CONFETTI; thrown++) throwCard(shout);
}
