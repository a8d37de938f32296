// One gift in full: its pictures, description and variants, and the way to buy it.

import { refinementButtons } from "./card.js";
import { countClick } from "./clicks.js";
import { deliveryLine } from "./delivery.js";
import { button, element, heading, icon, webUrl } from "./dom.js";
import { gallery } from "./gallery.js";
import { drawbacks, loadGift, sinceSeen } from "./gift.js";
import { words } from "./language.js";
import { advanceTo, attempt } from "./navigation.js";
import { clearNotice, failureNotice, noticeOf, noticeSlot, showNotice } from "./notices.js";
import { orderForm } from "./order-form.js";
import { orderGift } from "./order.js";
import { costsTheSame, kindBadge, priceLine } from "./product.js";
import { moveFocus, places } from "./stage.js";
import { outLink, surface } from "./surface.js";
import { variantPicker } from "./variants.js";

const SHORT_DESCRIPTION = 240;

/** What the shopper last picked, by gift. @type {Map<string, Variant>} */
const pickedVariants = new Map();

/** @param {Item} item @param {View} view @param {import("./card.js").Refinements} refine */
export function openDetail(item, view, refine) {
  attempt(
    // Whether the shop takes orders may not be known yet.
    () => Promise.all([loadGift(item.id, view), surface.shop() ?? surface.complete?.([item])]),
    ([gift]) => {
      advanceTo(detailScreen(gift, item, view, refine));
      countClick(item, surface.call);
    },
  );
}

/** @param {Gift} gift @param {Item} item @param {View} view @param {import("./card.js").Refinements} refine */
export function detailScreen(gift, item, view, refine) {
  /** @type {Variant | undefined} */
  let chosen;
  let quantity = view.arguments.quantity ?? 1;

  const screen = element("section", {});
  const delivery = deliveryLine(gift, view);
  const price = element("div", { class: "slot", "aria-live": "polite" });
  // Unlike a failure's notice, this stays while the shopper types.
  const news = element("div", { class: "slot" });
  const caution = element("div", { class: "slot", "aria-live": "polite" });
  const link = element("div", { class: "slot link" });
  const takesOrders = surface.shop()?.takesOrders;
  const picker = element("div", { class: "slot" });
  picker.addEventListener("change", clearNotice);
  const why = element("p", { class: "why" }, icon("similar"), item.reason);

  /** @param {Variant | undefined} variant */
  const choose = (variant) => {
    chosen = variant;
    const isAsOnCard = variant !== undefined && costsTheSame(variant, item);
    const budgetPrice = isAsOnCard ? item.budgetPrice : undefined;
    price.replaceChildren(variant ? priceLine(variant, budgetPrice, view.arguments.budget) : "");
    news.replaceChildren();
    // A reason may speak of the card's price, and would be false for another.
    why.hidden = !isAsOnCard || !item.reason;
    const against = variant ? drawbacks(variant, item, view) : [];
    caution.replaceChildren(
      ...against.map((text) => element("p", { class: "caution" }, icon("warning"), text)),
    );
    const page = webUrl(variant?.url, gift.url, item.url);
    link.replaceChildren(
      page ? outLink(page, { class: takesOrders ? "quiet" : "primary large" }, words.viewInShop) : "",
    );
    delivery.update(variant, quantity);
    places.set(screen, { view, gift, variant });
    if (screen.isConnected) surface.changed(screen);
  };

  /** @param {Variant} variant */
  const pick = (variant) => {
    pickedVariants.set(gift.id, variant);
    choose(variant);
  };

  /** @param {Variant | undefined} variant @param {string | undefined} change */
  const offer = (variant, change) => {
    const isInStock = gift.variants.some(({ inStock }) => inStock);
    const hasChoice = gift.variants.length > 1 || (isInStock && !variant);
    picker.replaceChildren(hasChoice ? variantPicker(gift.variants, variant, pick) : "");
    if (purchase) purchase.hidden = !isInStock;
    choose(variant);
    if (change) news.append(noticeOf(element("p", {}, change)));
  };

  /** @param {Arguments} details */
  const submit = (details) => {
    const ordered = chosen;
    if (!ordered) return moveFocus(news.firstElementChild);
    orderGift(gift, ordered, { ...details, answerId: item.answerId }, view, (current, refusal) => {
      gift = current;
      const seen = chosen ?? ordered;
      const { variant, change } = sinceSeen(gift, { ...seen, variantId: seen.id });
      const needsConfirming = variant && change && refusal.code === "PRICE_CHANGED";
      offer(variant, needsConfirming ? `${change} ${words.confirmPrice}` : change);
      // Each goes where the shopper acts next: a new price by the button, a loss by the options.
      if (variant) purchase?.querySelector(".primary")?.before(news);
      else picker.before(news);
      if (needsConfirming || !variant) moveFocus(news.firstElementChild);
      else showNotice(failureNotice(refusal));
    });
  };

  /** @param {number} wanted */
  const changeQuantity = (wanted) => {
    quantity = wanted;
    delivery.update(chosen, quantity);
  };
  const purchase = takesOrders ? orderForm(gift, view, submit, changeQuantity) : undefined;

  // The card's variant is the one that the shopper asked to see, and the one known to fit the budget.
  const picked = pickedVariants.get(gift.id);
  const { variant, change } = sinceSeen(gift, picked ? { ...picked, variantId: picked.id } : item);
  offer(variant, change);

  const facts = element(
    "div",
    { class: "facts" },
    gift.brand && element("p", { class: "hint" }, gift.brand),
    heading(gift.title),
    kindBadge(gift.kind),
    price,
    delivery.node,
    gift.description && description(gift.description),
    news,
    picker,
    caution,
    why,
    purchase,
    link,
    noticeSlot(),
    refinementButtons(refine),
  );
  const pictures = gallery(gift.images.length ? gift.images : [item.image]);
  screen.append(element("div", { class: "detail" }, pictures, facts));
  return screen;
}

/** A long one starts folded, so that it does not bury the way to buy. @param {string} text */
function description(text) {
  const paragraph = element("p", { tabindex: "-1" }, text);
  const node = element("div", { class: "description" }, paragraph);
  if (text.length <= SHORT_DESCRIPTION * 1.5) return node;
  const unfold = () => {
    paragraph.textContent = text;
    node.replaceChildren(paragraph);
    paragraph.focus();
  };
  paragraph.textContent = `${text.slice(0, SHORT_DESCRIPTION).replace(/\s+\S*$/, "")}…`;
  node.append(button({ class: "quiet" }, unfold, words.readMore));
  return node;
}
