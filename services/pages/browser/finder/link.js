// Writes a search into the address's fragment, and reads it back. The shopper's own sentence stays out of it.

import { SHOP } from "../built-in.js";
import { dayAfter, daysUntil } from "../cards/days.js";

const LINK_PREFIX = "#gifts?";
const MAX_LIMIT = 50;
const USUAL_LIMITS = { recommended: 7, similar: 5 };
/** Arguments by their names in a link. */
const LINKED_LISTS = { likes: "segments", only: "require", no: "avoid", not: "excludeIds" };
const LINKED_TEXTS = { occasion: "occasion", country: "country", like: "giftId" };

/** @typedef {{view: View, gift: string | null, variant: string | null, step: string | null, isQuiz: boolean}} Link */

/** Empty for the start. @param {Place | undefined} place */
export function fragmentOf(place) {
  if (!place?.view) return "";
  const { recipient = {}, budget, arriveWithinDays, ...args } = place.view.arguments;
  const shown = place.listing?.items.map(({ id }) => id);
  const usual = args.giftId ? USUAL_LIMITS.similar : USUAL_LIMITS.recommended;
  const earlier = place.view.seen.filter(
    (id) => shown?.includes(id) === false && !args.excludeIds?.includes(id),
  );
  const pairs = [
    ["for", recipient.relationship],
    ["gender", recipient.gender],
    ["age", recipient.age],
    ...Object.entries(LINKED_LISTS).flatMap(([key, name]) =>
      [args[name] ?? []].flat().map((value) => [key, value]),
    ),
    ...Object.entries(LINKED_TEXTS).map(([key, name]) => [
      key,
      args[name] === "unspecified" ? undefined : args[name],
    ]),
    ...place.view.lifeStages.map((stage) => ["stage", stage]),
    ["min", budget?.min || undefined],
    ["max", budget?.max],
    ["currency", budget?.currency],
    // A date stays true tomorrow.
    ["by", arriveWithinDays === undefined ? undefined : dayAfter(arriveWithinDays)],
    ["cheaper", args.cheaper || undefined],
    ["count", shown && shown.length > usual ? Math.min(shown.length, MAX_LIMIT) : undefined],
    ...earlier.slice(-MAX_LIMIT).map((id) => ["seen", id]),
    ["gift", place.gift?.id],
    ["variant", place.variant?.id],
    [place.isQuiz ? "quiz" : "edit", place.step],
  ];
  return LINK_PREFIX + new URLSearchParams(pairs.filter(([, value]) => value !== undefined));
}

/** @param {string} fragment */
export function isOurs(fragment) {
  return fragment.startsWith(LINK_PREFIX);
}

/** The server checks the values. @param {string} fragment @returns {Link} */
export function readFragment(fragment) {
  const given = new URLSearchParams(fragment.slice(LINK_PREFIX.length));
  /** @param {string} key */
  const numberOf = (key) => (/^\d+(\.\d+)?$/.test(given.get(key) ?? "") ? Number(given.get(key)) : undefined);
  const days = daysUntil(given.get("by") ?? "");
  const currency = given.get("currency")?.match(/^[A-Z]{3}$/)?.[0] ?? SHOP.currency;
  /** @type {Arguments} */
  const args = {
    recipient: {
      relationship: given.get("for") ?? undefined,
      gender: given.get("gender") ?? undefined,
      age: numberOf("age"),
    },
    budget:
      numberOf("max") === undefined ? undefined : { min: numberOf("min"), max: numberOf("max"), currency },
    arriveWithinDays: days >= 0 && SHOP.countries.length ? days : undefined,
    cheaper: given.has("cheaper") || undefined,
    limit: numberOf("count"),
  };
  for (const [key, name] of Object.entries(LINKED_LISTS)) args[name] = given.getAll(key);
  for (const [key, name] of Object.entries(LINKED_TEXTS)) args[name] = given.get(key) ?? undefined;
  if (!SHOP.countries.includes(args.country)) args.country = undefined;
  const tool = args.giftId ? "similar_gifts" : "recommend_gifts";
  return {
    view: { tool, arguments: args, lifeStages: given.getAll("stage"), seen: given.getAll("seen") },
    gift: given.get("gift"),
    variant: given.get("variant"),
    step: given.get("quiz") ?? given.get("edit"),
    isQuiz: given.has("quiz"),
  };
}
