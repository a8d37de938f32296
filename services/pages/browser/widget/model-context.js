// Tells the model what the shopper has done here, since it never sees the widget's own calls.
// Without this, "the second one" would mean a gift from a list that is no longer on screen.

import { places } from "../cards/stage.js";
import { askHost } from "./bridge.js";

/** Kept across screens, so that the model does not order the same gift again. @type {object[]} */
const placedOrders = [];
let hostTakesContext = false;

/** @param {{updateModelContext?: object} | undefined} capabilities */
export function useHostCapabilities(capabilities) {
  hostTakesContext = Boolean(capabilities?.updateModelContext);
}

/** @param {Listing} listing */
function listFacts({ items, view }) {
  const gifts = items.map(({ id, title, price, currency }) => ({ id, title, price, currency }));
  return { tool: view.tool, arguments: view.arguments, gifts };
}

/** @param {Gift} gift @param {Variant | undefined} variant */
function giftFacts({ id, title }, variant) {
  const { id: variantId, options, price, currency } = variant ?? {};
  return { gift: { id, title, variantId, options, price, currency } };
}

/** The address and the message, which a cart's link holds, are not the model's business. @type {NonNullable<Surface["ordered"]>} */
export const noteOrder = ({ id, total, currency }, gift, variant, quantity) => {
  placedOrders.push({ id, total, currency, ...giftFacts(gift, variant), quantity });
};

/** @param {Element} screen */
export function tellModel(screen) {
  if (!hostTakesContext || !screen.isConnected) return;
  const { listing, gift, variant } = places.get(screen) ?? {};
  const shopperNowSees = listing ? listFacts(listing) : gift && giftFacts(gift, variant);
  const text = JSON.stringify({ shopperNowSees, ordersPlacedHere: placedOrders });
  // The cards work without it, so a refusal is not the shopper's problem.
  askHost("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
}
