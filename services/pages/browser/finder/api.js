// Calls the JSON API of the server that the script came from.

import { SHOP } from "../built-in.js";
import { withAnswerId } from "../cards/clicks.js";
import { language } from "../cards/language.js";
import { ToolFailure, answerOf } from "../cards/surface.js";
import { scriptTag } from "./script-tag.js";

const TIMEOUT_MS = 20_000;

/** @param {Call} call */
export async function callApi({ tool, arguments: args }) {
  // Unlike recommend_gifts, find needs no budget.
  const url = new URL(`v1/${tool === "recommend_gifts" ? "find" : tool}`, scriptTag.src);
  const [body, answerId] = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...args, locale: language }),
    credentials: "omit",
    // A click may lead away from the page.
    keepalive: tool === "record_click",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then(async (response) => [await response.json(), response.headers.get("giftgenius-answer-id")])
    .catch(() => Promise.reject(new ToolFailure("SERVICE_UNAVAILABLE", true)));
  return withAnswerId(answerOf(body), answerId);
}

/** The shop's only country, or the browser's if the shop delivers there. */
export function likelyCountry() {
  const regions = navigator.languages.map((locale) => locale.split("-")[1]);
  return SHOP.countries.length === 1
    ? SHOP.countries[0]
    : regions.find((region) => SHOP.countries.includes(region));
}
