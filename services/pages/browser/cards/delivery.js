// Says when a gift would arrive and, once the country is known, at what cost.

import { dayAfter } from "./days.js";
import { element, icon } from "./dom.js";
import { countryName, fill, formatDay, formatMoney, words } from "./language.js";
import { surface } from "./surface.js";

/** @param {Delivery} delivery */
function deliveryText({ earliestDate, latestDate, cost, currency }) {
  const dates = [...new Set([earliestDate, latestDate])].map(formatDay).join(" – ");
  return fill(cost ? words.delivery : words.freeDelivery, { dates, cost: formatMoney(cost, currency) });
}

/** @param {Gift} gift @param {View} view */
export function deliveryLine(gift, { arguments: { country } }) {
  const node = element("p", { class: "delivery", "aria-live": "polite" });
  let latest = 0;
  /** @param {Variant | undefined} variant @param {number} quantity */
  const update = async (variant, quantity) => {
    if (gift.kind !== "physical") return;
    const asked = ++latest;
    if (variant?.maxDays === undefined) return node.replaceChildren();
    if (!country) {
      return node.replaceChildren(
        icon("truck"),
        fill(words.arrivesBy, { date: formatDay(dayAfter(variant.maxDays)) }),
      );
    }
    const call = { tool: "estimate_delivery", arguments: { giftId: variant.id, country, quantity } };
    const answer = await surface.call(call).catch(() => null);
    if (asked !== latest) return;
    // No estimate is better than one for another variant or quantity.
    node.replaceChildren(
      ...(answer ? [icon("truck"), `${deliveryText(answer.delivery)} (${countryName(country)})`] : []),
    );
  };
  return { node, update };
}
