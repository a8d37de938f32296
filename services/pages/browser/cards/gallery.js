// A gift's pictures.

import { button, element } from "./dom.js";
import { fill, formatNumber, words } from "./language.js";
import { PICTURE_WIDTHS, picture } from "./product.js";

/** @param {(string | undefined)[]} urls */
export function gallery(urls) {
  const shown = element("div", {});
  const thumbnails = urls.map((url, place) => {
    const label = fill(words.picture, { number: formatNumber(place + 1) });
    return button({ "aria-label": label }, () => show(place), picture(url, PICTURE_WIDTHS.thumbnail));
  });
  /** @param {number} wanted */
  function show(wanted) {
    shown.replaceChildren(picture(urls[wanted], PICTURE_WIDTHS.whole));
    thumbnails.forEach((thumbnail, place) =>
      thumbnail.setAttribute("aria-pressed", String(place === wanted)),
    );
  }
  show(0);
  const strip = thumbnails.length > 1 && element("div", { class: "thumbnails" }, ...thumbnails);
  return element("div", { class: "gallery" }, shown, strip);
}
