// The answers that each of the finder's questions offers.

import { SHOP } from "../built-in.js";
import { dayAfter, daysUntil } from "../cards/days.js";
import { button, element } from "../cards/dom.js";
import { countryName, entryOf, fill, formatMoney, formatNumber, words } from "../cards/language.js";
import { moveFocus } from "../cards/stage.js";
import { edited, withAge, withRecipient } from "./edits.js";

const ADULT_AGE = 18;
const MAX_DAYS = 365;
const MAX_INTERESTS = 12;
const FIRST_INTERESTS = 18;
const GROWN_UP = ["parent", "grandparent", "colleague"];
const PEOPLE = [
  "partner female",
  "partner male",
  "parent female",
  "parent male",
  "grandparent",
  "sibling female",
  "sibling male",
  "child",
  "friend",
  "colleague",
];

/** @typedef {(view: View, step?: string) => void} Answer Goes on, to a given question or else to what follows. */
/** @typedef {(view: View, choices: Choices, answer: Answer) => Child[]} Question */

/** @param {string} label @param {() => void} pick */
function tile(label, pick) {
  return button({ class: "tile" }, pick, label);
}

/** @param {string} look @param {Child[]} tiles */
function tileGrid(look, ...tiles) {
  return element("div", { class: `tiles ${look}` }, ...tiles);
}

/** @param {Child[]} fields @param {() => void} submit */
function smallForm(fields, submit) {
  const form = element(
    "form",
    { class: "own" },
    ...fields,
    element("button", { class: "primary large" }, words.next),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  // The browser's own complaints would be in its language, not the page's.
  form.noValidate = true;
  return form;
}

/** @param {string} label @param {HTMLElement} input */
function labelled(label, input) {
  return element("div", { class: "field" }, element("label", { for: input.id }, label), input);
}

/** @param {Choices} choices */
function hasChildrensGifts({ ages }) {
  return ages.some((age) => age < ADULT_AGE);
}

/** @type {Question} */
const askWho = (view, choices, answer) => {
  const people = PEOPLE.map((person) => {
    const [relationship, gender] = person.split(" ");
    return tile(entryOf(words.people, person) ?? "", () =>
      answer(withRecipient(view, { relationship, gender })),
    );
  });
  const nobody = withRecipient(view, { relationship: undefined, gender: undefined });
  const child = hasChildrensGifts(choices) && tile(words.aChild, () => answer(nobody, "child"));
  return [
    tileGrid(
      "",
      ...people,
      child,
      tile(words.someoneElse, () => answer(nobody)),
    ),
  ];
};

/** A child's age cannot be skipped, since it decides what is safe. @type {Question} */
const askChildsAge = (view, choices, answer) => {
  if (!hasChildrensGifts(choices)) return [element("p", {}, words.noChildrensGifts)];
  /** @param {number} age */
  const year = (age) => tile(age ? formatNumber(age) : words.underOne, () => answer(withAge(view, age)));
  return [tileGrid("numbers", ...choices.ages.filter((age) => age < ADULT_AGE).map(year))];
};

/** @type {Question} */
const askAge = (view, choices, answer) => {
  const { relationship } = view.arguments.recipient ?? {};
  const mayBeMinor = !GROWN_UP.includes(relationship);
  const starts = choices.ages.filter((age) => age >= ADULT_AGE);
  const spans = starts.map((age, place) => {
    const label = place + 1 < starts.length ? `${age}–${starts[place + 1] - 1}` : `${age}+`;
    return tile(label, () => answer(withAge(view, age)));
  });
  const minor = mayBeMinor && tile(words.minor, () => answer(view, "child"));
  const unsure = relationship !== "child" && tile(words.notSure, () => answer(withAge(view, undefined)));
  return [tileGrid("", minor, ...spans, unsure)];
};

/** @type {Question} */
const askInterests = (view, { segments }, answer) => {
  /** @type {Set<string>} */
  const picked = new Set(view.arguments.segments);
  const tiles = segments.map(({ id, name }, place) => {
    const node = tile(name, () => {
      if (!picked.delete(id) && picked.size < MAX_INTERESTS) picked.add(id);
      node.setAttribute("aria-pressed", String(picked.has(id)));
    });
    node.setAttribute("aria-pressed", String(picked.has(id)));
    node.hidden = place >= FIRST_INTERESTS && !picked.has(id);
    return node;
  });
  const showAll = () => {
    const folded = tiles.filter((node) => node.hidden);
    for (const node of folded) node.hidden = false;
    more.remove();
    moveFocus(folded[0]);
  };
  const more = button({ class: "quiet" }, showAll, words.showAll);
  const next = button(
    { class: "primary large" },
    () => answer(edited(view, { segments: [...picked] })),
    words.next,
  );
  return [
    tileGrid("words", ...tiles),
    element("div", { class: "onward" }, tiles.some((node) => node.hidden) && more, next),
  ];
};

/** @type {Question} */
const askBudget = (view, { budgets, currency }, answer) => {
  /** @param {number} max */
  const spend = (max) => answer(edited(view, { budget: { max, currency } }));
  const tops = budgets.map((max) =>
    tile(fill(words.upTo, { max: formatMoney(max, currency) }), () => spend(max)),
  );
  const any = tile(words.noPriceLimit, () => answer(edited(view, { budget: undefined })));
  const own = element("input", { id: "budget", type: "number", min: "0", step: "any", inputmode: "decimal" });
  const field = labelled(fill(words.ownBudget, { currency }), own);
  return [
    tileGrid("", ...tops, any),
    smallForm([field], () => (own.value ? spend(Math.abs(own.valueAsNumber)) : own.focus())),
  ];
};

/** @type {Question} */
const askDate = (view, _, answer) => {
  const days = view.arguments.arriveWithinDays;
  const value = days === undefined ? "" : dayAfter(days);
  const day = element("input", { id: "day", type: "date", min: dayAfter(0), max: dayAfter(MAX_DAYS), value });
  const countries = SHOP.countries.map((code) => new Option(countryName(code), code));
  const country = element("select", { id: "country" }, new Option(words.anywhere, ""), ...countries);
  country.value = view.arguments.country ?? "";
  const submit = () => {
    const arriveWithinDays = day.value ? Math.min(Math.max(daysUntil(day.value), 0), MAX_DAYS) : undefined;
    answer(edited(view, { arriveWithinDays, country: country.value || undefined }));
  };
  const fields = [labelled(words.latestDay, day), countries.length > 1 && labelled(words.country, country)];
  return [smallForm(fields, submit)];
};

/** @type {Map<string, {title: () => string, ask: Question}>} */
export const QUESTIONS = new Map([
  ["who", { title: () => words.whoStep, ask: askWho }],
  ["age", { title: () => words.ageStep, ask: askAge }],
  ["child", { title: () => words.childStep, ask: askChildsAge }],
  ["interests", { title: () => words.interestsStep, ask: askInterests }],
  ["budget", { title: () => words.budgetStep, ask: askBudget }],
  ["date", { title: () => words.dateStep, ask: askDate }],
]);
