// Takes an order and hands the shopper over to the shop's checkout.

import { element, heading, icon, webUrl } from "./dom.js";
import { loadGift } from "./gift.js";
import { fill, formatMoney, formatNumber, words } from "./language.js";
import { advanceTo, attempt } from "./navigation.js";
import { noticeSlot } from "./notices.js";
import { places } from "./stage.js";
import { ToolFailure, outLink, surface } from "./surface.js";

/** Refusals which mean that the gift on screen may be out of date. */
const OUTDATED_CODES = ["PRICE_CHANGED", "OUT_OF_STOCK"];

/**
 * The idempotency keys of orders whose receipt the shopper has not seen, by their arguments. Asking for the same order
 * again, even after leaving the gift and coming back, is a retry and must not make a second one.
 * @type {Map<string, string>}
 */
const unansweredOrders = new Map();

/** It is the same order whichever list led to it. @param {Arguments} wanted */
function intentOf(wanted) {
  return JSON.stringify({ ...wanted, answerId: undefined });
}

/** @param {Arguments} wanted @returns {Promise<Order>} */
async function placeOrder(wanted) {
  const intent = intentOf(wanted);
  const idempotencyKey = unansweredOrders.get(intent) ?? randomKey();
  unansweredOrders.set(intent, idempotencyKey);
  try {
    const { order } = await surface.call({
      tool: "create_gift_order",
      arguments: { ...wanted, idempotencyKey },
    });
    return order;
  } catch (failure) {
    if (failure instanceof ToolFailure && failure.code === "PRICE_CHANGED") unansweredOrders.delete(intent);
    throw failure;
  }
}

function randomKey() {
  // crypto.randomUUID needs a secure context, which a host's frame may not be.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Orders at the price on screen, or not at all.
 * @param {Gift} gift
 * @param {Variant} variant
 * @param {Arguments} details
 * @param {View} view
 * @param {(gift: Gift, refusal: ToolFailure) => void} onOutdated Gets the gift as it is now.
 */
export function orderGift(gift, variant, details, view, onOutdated) {
  const wanted = { giftId: gift.id, variantId: variant.id, expectedPrice: variant.price, ...details };
  /** @param {Order} order */
  const handOver = (order) => {
    const url = webUrl(order.checkoutUrl, variant.url, gift.url);
    const receipt = { order, goods: goodsText(gift, variant, details.quantity), url };
    const screen = receiptScreen(receipt);
    unansweredOrders.delete(intentOf(wanted));
    places.set(screen, { view, gift, variant, receipt });
    surface.ordered?.(order, gift, variant, details.quantity);
    advanceTo(screen);
    if (url) surface.open(url);
  };
  attempt(
    async () => {
      try {
        return { order: await placeOrder(wanted) };
      } catch (refusal) {
        if (!(refusal instanceof ToolFailure && OUTDATED_CODES.includes(refusal.code))) throw refusal;
        return { refusal, current: await loadGift(gift.id, view).catch(() => Promise.reject(refusal)) };
      }
    },
    ({ order, refusal, current }) => (order ? handOver(order) : onOutdated(current, refusal)),
  );
}

/** @param {Gift} gift @param {Variant} variant @param {number} quantity */
function goodsText(gift, variant, quantity) {
  const title = gift.variants.length > 1 ? `${gift.title} · ${variant.title}` : gift.title;
  return quantity > 1 ? `${formatNumber(quantity)} × ${title}` : title;
}

/** @param {Receipt} placed */
export function receiptScreen({ order, goods, url }) {
  const total = formatMoney(order.total, order.currency);
  const receipt = element(
    "div",
    { class: "receipt" },
    element("div", { class: "emblem" }, icon("check")),
    heading(order.opensCart ? words.orderReady : url ? words.finishAtShop : words.orderNoted),
    element("strong", {}, goods),
    element("p", {}, fill(words.orderTotal, { total })),
    !order.opensCart && element("p", {}, url ? words.addOnPage : words.askShopToPay),
    // The link opens by itself, but a browser may block that as a pop-up.
    url && outLink(url, { class: "primary large" }, order.opensCart ? words.openCheckout : words.openPage),
    element("p", { class: "hint" }, fill(words.orderNumber, { id: order.id })),
  );
  return element("section", {}, noticeSlot(), receipt);
}
