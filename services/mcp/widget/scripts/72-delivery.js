// Says when a gift would arrive and at what cost, once the shopper has named a country.

/** @param {Delivery} delivery */
function deliveryText({ minDays, maxDays, cost, currency }) {
  const from = minDays < maxDays ? `${formatNumber(minDays)}–` : "";
  const days = from + plural(words.days, maxDays);
  return fill(cost ? words.delivery : words.freeDelivery, { days, cost: formatMoney(cost, currency) });
}

/** @param {Gift} gift @param {View} view */
function deliveryLine(gift, { arguments: { country } }) {
  const node = element("p", { class: "delivery", "aria-live": "polite" });
  let latest = 0;
  /** @param {Variant} variant @param {number} quantity */
  const update = async (variant, quantity) => {
    if (!country || gift.kind !== "physical") return;
    const asked = ++latest;
    const call = { tool: "estimate_delivery", arguments: { giftId: variant.id, country, quantity } };
    const answer = await callTool(call)
      .then(readAnswer)
      .catch(() => null);
    if (asked !== latest) return;
    // No estimate is better than one for another variant or quantity.
    node.replaceChildren(...(answer ? [icon("truck"), deliveryText(answer.delivery)] : []));
  };
  return { node, update };
}
