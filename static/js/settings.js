// The server cuts off a request that is too large, and what was typed would go with it. So the form is held to its
// limits here, and a heavy picture, such as a phone's photo, is shrunk first.

import { toast } from "./site.js";

// The last always fits: it is under the limit even as plain pixels.
const SIDES = [512, 384, 256];

const form = document.getElementById("settings");
const { logo } = form.elements;

form.addEventListener("input", ({ target }) => {
  if (!target.dataset.longest) return;
  const excess = [...target.value.trim()].length - target.dataset.longest;
  target.setCustomValidity(excess > 0 ? `This is too long. Characters over the limit: ${excess.toLocaleString("en")}.` : "");
});

async function shrunk(file) {
  const picture = await createImageBitmap(file);
  for (const side of SIDES) {
    const scale = side / Math.max(picture.width, picture.height);
    const [width, height] = [picture.width, picture.height].map((length) => Math.ceil(length * scale));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(picture, 0, 0, width, height);
    const png = await new Promise((resolve) => canvas.toBlob(resolve));
    if (png.size <= logo.dataset.most) return new File([png], file.name, { type: png.type });
  }
}

logo.addEventListener("change", async () => {
  const [file] = logo.files;
  if (!(file?.size > logo.dataset.most)) return logo.setCustomValidity("");
  logo.setCustomValidity("The picture is being shrunk. Save again in a moment.");
  const small = await shrunk(file).catch(() => null);
  if (logo.files[0] !== file) return;
  const chosen = new DataTransfer();
  if (small) chosen.items.add(small);
  logo.files = chosen.files;
  logo.setCustomValidity("");
  if (!small) toast("That file is too heavy, and is no picture that your browser can shrink.", "error");
});
