// The one screen on view, and the focus within it.

import { element } from "./dom.js";

export const stage = element("div", { class: "stage", "aria-busy": "false" });
export const announcer = element("p", { class: "unseen", role: "status" });
/** @type {WeakMap<Element, Place>} */
export const places = new WeakMap();

export function currentScreen() {
  return /** @type {HTMLElement} */ (stage.firstElementChild);
}

/** @param {string} text */
export function announce(text) {
  announcer.textContent = text;
}

export function focusedNode() {
  return /** @type {Document | ShadowRoot} */ (stage.getRootNode()).activeElement;
}

/** Focuses the target or, if it is not on screen, the heading. @param {Element | null} [target] */
export function moveFocus(target) {
  const node = target && stage.contains(target) ? target : stage.querySelector(".heading");
  if (node instanceof HTMLElement) node.focus();
}
