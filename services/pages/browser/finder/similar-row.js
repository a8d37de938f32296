// A row of similar gifts for a product's page. It is an extra, so with nothing to show it shows nothing.

import { countClick } from "../cards/clicks.js";
import { element, webUrl } from "../cards/dom.js";
import { words } from "../cards/language.js";
import { PICTURE_WIDTHS, picture, priceLine } from "../cards/product.js";
import { callApi } from "./api.js";
import { tagOptions } from "./script-tag.js";

/** @param {Item} item */
function linkedCard(item) {
  const url = webUrl(item.url);
  const parts = [picture(item.image, PICTURE_WIDTHS.card), element("h3", {}, item.title), priceLine(item)];
  const reason = element("p", { class: "reason" }, item.reason);
  if (!url) return undefined;
  const link = element("a", { href: url }, ...parts, reason);
  link.addEventListener("click", () => countClick(item, callApi));
  return element("li", {}, link);
}

/** @param {HTMLElement} panel @param {string} giftId */
export async function showSimilarRow(panel, giftId) {
  panel.hidden = true;
  /** @type {{items: Item[]}} */
  const { items } = await callApi({
    tool: "similar_gifts",
    arguments: { giftId, limit: tagOptions.limit },
  }).catch((failure) => {
    console.warn(`GiftGenius has no gifts similar to "${giftId}": ${failure.message}`);
    return { items: [] };
  });
  const cards = items.map(linkedCard).filter(Boolean);
  panel.append(element("h2", {}, words.similar), element("ul", { class: "row" }, ...cards));
  panel.hidden = cards.length === 0;
}
