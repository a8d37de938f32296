// An answer with no gifts, and the changes that would find some.

/** @param {Listing} listing @param {(relaxation: Relaxation) => void} relax */
function emptyAnswer({ meta, view }, relax) {
  const choices = (meta.relaxations ?? []).map((relaxation) => {
    const label = relaxationLabel(relaxation, view);
    const count = element("small", {}, plural(words.gifts, relaxation.candidates));
    return label && button({ class: "relaxation" }, () => relax(relaxation), label, " ", count);
  });
  return element(
    "div",
    { class: "empty" },
    element("div", { class: "emblem" }, icon("gift")),
    element("h2", {}, words.nothingFound),
    // The advice only puts the first choice into words.
    !choices.some(Boolean) && meta.advice && element("p", {}, meta.advice),
    element("div", { class: "relaxations" }, ...choices),
  );
}

/** Gives nothing for a field from a newer server. @param {Relaxation} relaxation @param {View} view */
function relaxationLabel({ field, value }, { arguments: args, ageSegments }) {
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
    case "require":
      return namingDropped(words.requireLess, args.require, ageSegments);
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

/** @param {string} label @param {string[] | undefined} before @param {string[]} [kept] */
function namingDropped(label, before, kept) {
  const dropped = (before ?? []).filter((value) => !kept?.includes(value));
  return dropped.length ? `${label} (${dropped.join(", ").replaceAll("_", " ")})` : label;
}
