// One gift in a list.

import { countClick } from "./clicks.js";
import { button, element, icon, webUrl } from "./dom.js";
import { words } from "./language.js";
import { PICTURE_WIDTHS, kindBadge, pendingPicture, picture, priceLine } from "./product.js";
import { outLink, surface } from "./surface.js";

/** @typedef {{similar: () => void, cheaper: () => void, dismiss?: () => void}} Refinements */

let cardsMade = 0;

/** @param {Refinements} refine @param {Record<string, string>} [about] */
export function refinementButtons({ similar, cheaper, dismiss }, about = {}) {
  return element(
    "div",
    { class: "refinements" },
    button(about, similar, icon("similar"), words.moreLikeThis),
    button(about, cheaper, icon("cheaper"), words.cheaper),
    dismiss && button(about, dismiss, icon("dismiss"), words.notThis),
  );
}

/**
 * @param {Item} item
 * @param {View} view
 * @param {{isTopPick: boolean, open: () => void, refine: Refinements, completed?: Promise<void>}} parts
 */
export function giftCard(item, view, { isTopPick, open, refine, completed }) {
  const titleId = `gift-${cardsMade++}`;
  // Every card has the same buttons; the title tells a screen reader which gift they are for.
  const about = { "aria-describedby": titleId };
  const buyButton = () => {
    const [url, takesOrders] = [webUrl(item.url), surface.shop()?.takesOrders];
    // Where the shop takes orders, the way to its checkout is through the detail view.
    if (!url || takesOrders)
      return button({ class: "primary", ...about }, open, takesOrders ? words.buy : words.details);
    const link = outLink(url, { class: "primary", ...about }, words.buy);
    link.addEventListener("click", () => countClick(item, surface.call));
    return link;
  };
  const loadedPicture = () => picture(item.image, PICTURE_WIDTHS.card);
  const isPending = completed && !item.image;
  const cover = element("div", { class: "cover" }, isPending ? pendingPicture() : loadedPicture());
  cover.addEventListener("click", open);
  const buy = buyButton();
  completed?.then(() => {
    if (isPending) cover.replaceChildren(loadedPicture());
    const right = buyButton();
    if (!right.isEqualNode(buy)) buy.replaceWith(right);
  });

  const summary = element(
    "div",
    { class: "summary" },
    element(
      "div",
      { class: "badges" },
      isTopPick && element("span", { class: "badge top" }, words.topPick),
      kindBadge(item.kind),
    ),
    element("h3", { id: titleId }, button({ class: "title" }, open, element("span", {}, item.title))),
    element("p", { class: "reason" }, item.reason),
    element("div", { class: "offer" }, priceLine(item, item.budgetPrice, view.arguments.budget), buy),
  );
  return element(
    "li",
    {},
    element("article", { class: "card" }, cover, summary, refinementButtons(refine, about)),
  );
}
