// Conveniences. Every page works without them.

import { smallPicture } from "../../pages/browser/cards/small-pictures.js";

for (const image of document.images) {
  const [whole, small] = [image.src, smallPicture(image.src, 320)];
  if (small === whole) continue;
  image.addEventListener("error", () => (image.src = whole), { once: true });
  image.src = small;
}

for (const node of document.querySelectorAll("[data-needs-script]")) node.removeAttribute("hidden");

document.querySelector('[aria-current="page"]')?.scrollIntoView({ block: "nearest", inline: "center" });

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.form) return;
  for (const field of target.form.querySelectorAll("input")) {
    if (field.name === target.dataset.ticks) field.checked = target.checked;
    // A form does not send the time at which a file was saved.
    if (field.name === "saved" && target.files)
      field.value = [...target.files].map((file) => file.lastModified).join();
  }
});
