// The parts that a card and the detail view share: picture, badges and price.

import { element, icon, unseen, webUrl } from "./dom.js";
import { formatMoney, words } from "./language.js";
import { smallPicture } from "./small-pictures.js";

/** In a phone's pixels. */
export const PICTURE_WIDTHS = { thumbnail: 200, card: 500, whole: 960 };

/** @param {string | undefined} url @param {number} width */
export function picture(url, width) {
  const frame = element("div", { class: "picture" });
  const showPlaceholder = () => {
    frame.classList.add("missing");
    frame.replaceChildren(icon("gift"), element("span", {}, words.noPicture));
  };
  if (url && (webUrl(url) || url.startsWith("data:image/"))) {
    const loading = width === PICTURE_WIDTHS.thumbnail ? "lazy" : "eager";
    // The title is right beside it, so alternative text would only repeat that.
    const image = element("img", {
      alt: "",
      referrerpolicy: "no-referrer",
      loading,
      src: smallPicture(url, width),
    });
    image.addEventListener("error", () => {
      if (image.getAttribute("src") === url) showPlaceholder();
      else image.src = url;
    });
    frame.append(image);
  } else {
    showPlaceholder();
  }
  return frame;
}

/** Holds the place of a picture whose address is not known yet. */
export function pendingPicture() {
  return element("div", { class: "picture missing pending" }, icon("gift"));
}

/** @param {Priced} one @param {Priced} other */
export function costsTheSame(one, other) {
  return one.price === other.price && one.currency === other.currency;
}

/** @param {Kind | undefined} kind */
export function kindBadge(kind) {
  return (kind === "digital" || kind === "experience") && element("span", { class: "badge" }, words[kind]);
}

/** @param {Priced} priced @param {number} [budgetPrice] @param {Budget} [budget] */
export function priceLine({ price, currency, listPrice = price }, budgetPrice, budget) {
  const line = element("p", { class: "price" }, element("strong", {}, formatMoney(price, currency)));
  if (listPrice > price) {
    line.classList.add("sale");
    line.append(" ", element("s", {}, unseen(`${words.was} `), formatMoney(listPrice, currency)));
  }
  if (budgetPrice !== undefined && budget) {
    const converted = `≈ ${formatMoney(budgetPrice, budget.currency)}`;
    line.append(" ", element("span", { class: "converted" }, converted));
  }
  return line;
}
