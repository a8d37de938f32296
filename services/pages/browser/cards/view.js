// Works out which call a list answers. Hosts may drop `_meta`, and may send the model's arguments
// late or never, so all that can be is read from the answer, where it is also as the server understood it.

import { ToolFailure } from "./surface.js";

/** @param {any} answer @param {Arguments} given The call's own arguments. @param {string[]} [seen] @returns {Listing} */
export function listingOf({ items, meta, deadlineUnchecked }, given, seen = []) {
  if (!Array.isArray(items) || !meta?.criteria) throw new ToolFailure("UNKNOWN", false);
  const view = { ...viewOf(meta, given), seen: [...seen, ...items.map(({ id }) => id)] };
  return { items, meta, view, hasMore: meta.totalCandidates > items.length, deadlineUnchecked };
}

/** @param {string} text */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {Meta} meta @param {Arguments} given */
function viewOf({ criteria, budget, segmentsUsed, segmentsIgnored = [], language, lifeStages = [] }, given) {
  // Only recommend_gifts has an occasion, be it "unspecified".
  const tool = criteria.occasion ? "recommend_gifts" : "similar_gifts";
  /** @type {Arguments} */
  const args = { ...criteria, locale: language, ...unechoedArguments(given) };
  if (budget) args.budget = budget;
  if (tool === "recommend_gifts") args.segments = [...segmentsUsed, ...segmentsIgnored];
  return { tool, arguments: args, lifeStages };
}

/** Those that an answer does not repeat, read as leniently as the server does. @param {Arguments} given */
export function unechoedArguments(given) {
  /** @type {Arguments} */
  const args = {};
  for (const [key, value] of Object.entries(given)) {
    const text = String(value).trim();
    if (text === "" || text === "null") continue;
    const name = key.replaceAll("_", "").toLowerCase();
    if (name === "giftid") args.giftId = text;
    if (name === "locale") args.locale = text;
    if (name === "limit") args.limit = Number(text);
    if (name === "cheaper") args.cheaper = text.toLowerCase() === "true";
    if (name === "excludeids") args.excludeIds = listOf(value);
  }
  return args;
}

/** @param {unknown} value A list, one as JSON in a string, or a single value. @returns {string[]} */
function listOf(value) {
  const isJson = typeof value === "string" && value.trimStart().startsWith("[");
  const values = [isJson ? parseJson(value) : value].flat();
  return values.map((each) => String(each ?? "")).filter(Boolean);
}

/** False for similar gifts until the host says what they are similar to. @param {View} view */
export function canAskAgain(view) {
  return view.tool === "recommend_gifts" || Boolean(view.arguments.giftId);
}
