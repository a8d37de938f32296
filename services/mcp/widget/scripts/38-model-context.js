// Tells the model what the shopper has done here, since it never sees the widget's own calls.
// Without this, "the second one" would mean a gift from a list that is no longer on screen.

/** @type {WeakMap<Element, object>} */
const screenFacts = new WeakMap();
/** Kept across screens, so that the model does not order the same gift again. @type {object[]} */
const placedOrders = [];
let hostTakesContext = false;

/** @param {{updateModelContext?: object} | undefined} capabilities */
function useHostCapabilities(capabilities) {
  hostTakesContext = Boolean(capabilities?.updateModelContext);
}

/** @param {Listing} listing */
function listFacts({ items, view }) {
  const gifts = items.map(({ id, title, price, currency }) => ({ id, title, price, currency }));
  return { tool: view.tool, arguments: view.arguments, gifts };
}

/** @param {Gift} gift @param {Variant} variant */
function giftFacts({ id, title }, { id: variantId, options, price, currency }) {
  return { gift: { id, title, variantId, options, price, currency } };
}

/** @param {Element} screen */
function tellModel(screen) {
  if (!hostTakesContext || !screen.isConnected) return;
  const text = JSON.stringify({ shopperNowSees: screenFacts.get(screen), ordersPlacedHere: placedOrders });
  // The cards work without it, so a refusal is not the shopper's problem.
  askHost("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
}
