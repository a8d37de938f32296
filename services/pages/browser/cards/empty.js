// An answer with no gifts, and the changes that would find some.

import { button, element, icon } from "./dom.js";
import { entryOf, fill, formatMoney, formatNumber, plural, words } from "./language.js";
import { canAskAgain } from "./view.js";

/** @param {Listing} listing @param {(relaxation: Relaxation) => void} relax */
export function emptyAnswer({ meta, view }, relax) {
  const relaxations = canAskAgain(view) ? (meta.relaxations ?? []) : [];
  const choices = relaxations.map((relaxation) => {
    const label = relaxationLabel(relaxation, view, meta.names);
    const count = element("small", {}, plural(words.gifts, relaxation.candidates));
    return label && button({ class: "relaxation" }, () => relax(relaxation), label, " ", count);
  });
  return element(
    "div",
    { class: "empty" },
    element("div", { class: "emblem" }, icon("gift")),
    element("h3", {}, words.nothingFound),
    // The advice only puts the first choice into words.
    !choices.some(Boolean) && meta.advice && element("p", {}, meta.advice),
    element("div", { class: "relaxations" }, ...choices),
  );
}

/**
 * Gives nothing for a field from a newer server.
 * @param {Relaxation} relaxation
 * @param {View} view
 * @param {Meta["names"]} names
 */
function relaxationLabel({ field, value, name }, { arguments: args, lifeStages }, names) {
  /** @param {string} label @param {string[]} [values] */
  const namingDropped = (label, values = []) => {
    const dropped = values
      .filter((own) => !lifeStages.includes(own))
      .map((own) => entryOf(names, own) ?? own);
    return dropped.length ? `${label} (${dropped.join(", ")})` : label;
  };
  /** @param {string} template */
  const withPrice = (template) =>
    args.budget && fill(template, { price: formatMoney(value, args.budget.currency) });
  switch (field) {
    case "budget.max":
      return value ? withPrice(words.raiseBudget) : words.anyPrice;
    case "budget.min":
      return value ? withPrice(words.lowerMinimum) : words.noMinimum;
    case "segments":
      return words.otherInterests;
    case "related":
      return name && fill(words.relatedInterest, { name });
    case "require":
      return namingDropped(words.requireLess, args.require);
    case "avoid":
      return namingDropped(words.avoidLess, args.avoid);
    case "excludeIds":
      return words.restoreExcluded;
    case "delivery":
      return words.anyDelivery;
    case "quantity":
      return fill(words.lowerQuantity, { count: formatNumber(value ?? 1) });
    case "country":
      return words.anyCountry;
    case "arriveWithinDays":
      return value ? plural(words.waitDays, value) : words.noDeadline;
    case "cheaper":
      return words.notOnlyCheaper;
    default:
      return undefined;
  }
}
