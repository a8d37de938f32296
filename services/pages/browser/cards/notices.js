// Tells the shopper what went wrong.

import { button, element, icon } from "./dom.js";
import { entryOf, words } from "./language.js";
import { moveFocus, stage } from "./stage.js";
import { ToolFailure } from "./surface.js";

/** @param {unknown} error @param {() => void} [retry] */
export function failureNotice(error, retry) {
  const { code, retryable } = error instanceof ToolFailure ? error : new ToolFailure("UNKNOWN", false);
  return noticeOf(
    element("p", {}, entryOf(words.errors, code) ?? words.errors.UNKNOWN),
    retryable && retry && button({ class: "secondary" }, retry, words.retry),
  );
}

/** @param {Child[]} children */
export function noticeOf(...children) {
  return element("div", { class: "notice", role: "alert", tabindex: "-1" }, icon("warning"), ...children);
}

/** @param {HTMLElement} notice */
export function showNotice(notice) {
  clearNotice();
  stage.querySelector(".notice-slot")?.append(notice);
  moveFocus(notice.querySelector("button") ?? notice);
}

export function clearNotice() {
  stage.querySelector(".notice-slot")?.replaceChildren();
}

/** Where a screen shows its notices. */
export function noticeSlot() {
  return element("div", { class: "notice-slot" });
}

/** Shows an address that was not opened. @param {string} text @param {string} url */
export function showAddress(text, url) {
  showNotice(noticeOf(element("p", {}, text, element("span", { class: "url" }, url))));
}
