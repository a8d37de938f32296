// The finder or the assistant that the cards are in.

import { button, element, icon } from "./dom.js";

/** @type {Surface} */
export let surface;

/** @param {Surface} own */
export function useSurface(own) {
  surface = own;
}

export class ToolFailure extends Error {
  /** @param {string} code @param {boolean} retryable */
  constructor(code, retryable) {
    super(code);
    this.code = code;
    this.retryable = retryable;
  }
}

/** Returns a tool's answer, or throws its failure. @param {any} body */
export function answerOf(body) {
  if (body?.ok) return body;
  throw new ToolFailure(body?.error?.code ?? "UNKNOWN", body?.error?.retryable ?? true);
}

/** @param {string} url A result of `webUrl`. @param {Record<string, string>} attributes @param {string} label */
export function outLink(url, attributes, label) {
  return surface.followsLinks
    ? element("a", { ...attributes, href: url }, label)
    : button({ ...attributes, role: "link" }, () => surface.open(url), label, icon("out"));
}
