// Compares the published commitment and nonce with the ones that seat.js stored before the deal.

const panel = document.getElementById("receipt");
const { match, commitment, seed, nonces } = panel.dataset;

function stored() {
  try {
    return JSON.parse(localStorage.getItem(`receipt:${match}`));
  } catch {
    return null;
  }
}

async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function verdicts(kept) {
  if (!kept) return ["none"];
  if (kept.commitment !== commitment) return ["commitment"];
  if (![kept.nonce, ...(kept.others ?? [])].includes(nonces.split(":")[kept.seat])) return ["nonce"];
  // Plain http has no crypto.subtle.
  if (!crypto.subtle) return ["kept", "unhashed"];
  return [(await sha256(seed)) === kept.commitment ? "kept" : "seed"];
}

for (const verdict of await verdicts(stored())) panel.querySelector(`[data-verdict="${verdict}"]`)?.removeAttribute("hidden");
if (panel.querySelector(".error[data-verdict]:not([hidden])")) {
  panel.querySelector(".receipt-passed")?.remove();
  panel.querySelector(".receipt-failed").hidden = false;
}
