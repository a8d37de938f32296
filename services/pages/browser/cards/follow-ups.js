// Works out the next tool call from the one on screen, so that nothing the shopper asked for is lost.

import { surface } from "./surface.js";
import { listingOf } from "./view.js";

const KEPT_ARGUMENTS = [
  "budget",
  "locale",
  "recipient",
  "require",
  "avoid",
  "excludeIds",
  "delivery",
  "quantity",
  "country",
  "arriveWithinDays",
];
const MAX_EXCLUDED_IDS = 500;

/** @param {Call} call @param {string[]} [seen] Gifts to leave out of this answer alone. */
export async function loadListing({ tool, arguments: args }, seen = []) {
  const excludeIds = [...new Set([...seen, ...(args.excludeIds ?? [])])].slice(-MAX_EXCLUDED_IDS);
  const answer = await surface.call({ tool, arguments: excludeIds.length ? { ...args, excludeIds } : args });
  return listingOf(answer, args, seen);
}

/** Gifts that the shopper has not seen, or else those that they have. @param {Call} call @param {View} from */
export async function loadUnseen(call, from) {
  const listing = await loadListing(call, from.seen);
  return listing.items.length ? listing : loadListing(call);
}

/** @param {View} view @param {string} giftId @returns {Call} */
export function similarCall(view, giftId) {
  const kept = Object.entries(view.arguments).filter(([name]) => KEPT_ARGUMENTS.includes(name));
  /** @type {Arguments} */
  const args = { giftId, ...structuredClone(Object.fromEntries(kept)) };
  // similar_gifts has no `segments`, which may be all that says the gift is for a child.
  if (view.lifeStages.length) args.require = [...new Set([...(args.require ?? []), ...view.lifeStages])];
  return { tool: "similar_gifts", arguments: args };
}

/** @param {View} view @param {string} giftId @returns {Call} */
export function cheaperCall(view, giftId) {
  const call = similarCall(view, giftId);
  call.arguments.cheaper = true;
  return call;
}

/** @param {View} view @param {string} giftId @returns {Call} */
export function excludingCall(view, giftId) {
  const excludeIds = [...(view.arguments.excludeIds ?? []), giftId].slice(-MAX_EXCLUDED_IDS);
  return { tool: view.tool, arguments: { ...view.arguments, excludeIds } };
}

/** @param {View} view @param {string} category @returns {Call} */
export function narrowedCall(view, category) {
  const required = [...(view.arguments.require ?? []), category];
  return { tool: view.tool, arguments: { ...view.arguments, require: required } };
}

/** @param {View} view @param {Relaxation} relaxation @returns {Call} */
export function relaxedCall(view, { field, value = null, segment }) {
  const args = structuredClone(view.arguments);
  const [name, bound] = field.split(".");
  if (segment) args.segments = [segment, ...view.lifeStages];
  else if (value !== null) args[name] = bound ? { ...args[name], [bound]: value } : value;
  // A child stays a child, however wide the search.
  else if (field === "segments" || field === "require") args[field] = view.lifeStages;
  else if (field === "budget.min") delete args.budget?.min;
  // For `budget.max` this drops the whole budget, which is not valid without it.
  else delete args[name];
  return { tool: view.tool, arguments: args };
}
