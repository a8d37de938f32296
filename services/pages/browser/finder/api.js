// Calls the JSON API of the server that the script came from.

import { SHOP } from "../built-in.js";
import { language } from "../cards/language.js";
import { ToolFailure, answerOf } from "../cards/surface.js";
import { scriptTag } from "./script-tag.js";

const TIMEOUT_MS = 20_000;

/** @param {Call} call */
export async function callApi({ tool, arguments: args }) {
  // Unlike recommend_gifts, find needs no budget.
  const url = new URL(`v1/${tool === "recommend_gifts" ? "find" : tool}`, scriptTag.src);
  const body = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...args, locale: language }),
    credentials: "omit",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => Promise.reject(new ToolFailure("SERVICE_UNAVAILABLE", true)));
  return answerOf(body);
}

/** The shop's only country, or the browser's if the shop delivers there. */
export function likelyCountry() {
  const regions = navigator.languages.map((locale) => locale.split("-")[1]);
  return SHOP.countries.length === 1
    ? SHOP.countries[0]
    : regions.find((region) => SHOP.countries.includes(region));
}
