// Shows a search as it was understood. Each part can be removed, and most corrected.

import { SHOP } from "../built-in.js";
import { dayAfter } from "../cards/days.js";
import { button, element, icon } from "../cards/dom.js";
import { loadListing } from "../cards/follow-ups.js";
import { countryName, entryOf, fill, formatBudget, formatDay, plural, words } from "../cards/language.js";
import { followUp } from "../cards/list.js";
import { edited, withAge, withRecipient, withoutValues } from "./edits.js";
import { historyEntry } from "./history.js";
import { askQuestion } from "./quiz.js";

/** @typedef {{name: string | undefined, without: View, step?: keyof Words["lacking"], isMissing?: boolean}} Part */

/** @param {View} view */
function ageName({ arguments: { recipient }, lifeStages: [stage] }) {
  if (recipient?.age === undefined) return stage && (entryOf(words.stages, stage) ?? stage);
  return recipient.age ? plural(words.years, recipient.age) : words.underOne;
}

/** Those without a name are not in the search. @param {Listing} listing @returns {Part[]} */
function partsOf({ view, meta }) {
  const {
    recipient: { relationship, gender } = {},
    occasion,
    budget,
    arriveWithinDays: days,
  } = view.arguments;
  /** @param {string} list @param {string} template @returns {Part[]} */
  const values = (list, template) => {
    /** @type {string[]} */
    const own = view.arguments[list] ?? [];
    return own
      .filter((value) => !view.lifeStages.includes(value))
      .map((value) => {
        const isMissing = list === "segments" && meta.segmentsIgnored?.includes(value);
        const name = fill(isMissing ? words.notFound : template, {
          name: entryOf(meta.names, value) ?? value,
        });
        const step = list === "segments" && !isMissing ? "interests" : undefined;
        return { name, without: withoutValues(view, list, [value]), step, isMissing };
      });
  };
  const person = [`${relationship} ${gender}`, relationship, gender].map((key) => entryOf(words.people, key));
  /** @type {Part[]} */
  const parts = [
    {
      name: person.find(Boolean),
      without: withRecipient(view, { relationship: undefined, gender: undefined }),
      step: "who",
    },
    { name: ageName(view), without: withAge(view, undefined), step: "age" },
    ...values("segments", "{name}"),
    ...values("require", words.only),
    ...values("avoid", words.without),
    { name: entryOf(meta.names, occasion), without: edited(view, { occasion: undefined }) },
    { name: formatBudget(budget), without: edited(view, { budget: undefined }), step: "budget" },
  ];
  if (view.tool === "recommend_gifts") parts.push({ name: undefined, without: view, step: "interests" });
  if (SHOP.countries.length) {
    const name = days === undefined ? undefined : fill(words.by, { date: formatDay(dayAfter(days)) });
    parts.push({ name, without: edited(view, { arriveWithinDays: undefined }), step: "date" });
  }
  const { country } = view.arguments;
  if (country && SHOP.countries.length > 1) {
    const name = fill(words.to, { name: countryName(country) });
    parts.push({ name, without: edited(view, { country: undefined }), step: "date" });
  }
  return parts;
}

/** @param {Listing} listing */
export function searchChips(listing) {
  const parts = partsOf(listing);
  /** @param {string} step */
  const correct = (step) => () => askQuestion(listing.view, step, false);
  const chips = parts.map(({ name, without, step, isMissing }) => {
    if (!name) return undefined;
    const text = element("span", {}, name);
    const label = step ? button({ "aria-label": fill(words.change, { name }) }, correct(step), text) : text;
    const drop = () => followUp(() => loadListing(without));
    const cross = button({ "aria-label": fill(words.remove, { name }) }, drop, icon("dismiss"));
    return element("li", { class: isMissing ? "chip lacked" : "chip" }, label, cross);
  });
  const additions = parts.map(({ name, step }) => {
    if (name || !step) return undefined;
    const about = { class: "add", "aria-label": fill(words.add, { name: words.lacking[step] }) };
    return element("li", {}, button(about, correct(step), icon("more"), words.lacking[step]));
  });
  return element(
    "div",
    {},
    element("ul", { class: "chips", "aria-label": words.understood }, ...chips, ...additions),
    (listing.deadlineUnchecked ?? historyEntry().deadlineUnchecked) &&
      element("p", { class: "caution" }, icon("warning"), words.deadlineUnchecked),
  );
}
