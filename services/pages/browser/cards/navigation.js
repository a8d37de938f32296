// Moves between screens, and shows waiting and failure on the way.

import { button, element, icon } from "./dom.js";
import { words } from "./language.js";
import { clearNotice, failureNotice, noticeOf, showNotice } from "./notices.js";
import { announce, currentScreen, focusedNode, moveFocus, stage } from "./stage.js";
import { ToolFailure, surface } from "./surface.js";

const SLOW_AFTER_MS = 5000;

/** Where the focus was when a screen was left. @type {WeakMap<Element, Element | null>} */
const leftAt = new WeakMap();
/** The work in flight. Its outcome is dropped if the shopper has moved on. @type {object | null} */
let currentWork = null;

/** @param {object | null} work */
function setWork(work) {
  currentWork = work;
  stage.setAttribute("aria-busy", String(work !== null));
}

export function isWorking() {
  return currentWork !== null;
}

export function dropWork() {
  setWork(null);
  clearNotice();
}

/** @param {HTMLElement} screen */
export function showScreen(screen) {
  dropWork();
  stage.replaceChildren(screen);
}

/** @param {HTMLElement} screen */
export function withWayBack(screen, label = words.back) {
  screen.prepend(button({ class: "back" }, () => surface.back(), icon("back"), label));
  return screen;
}

/** @param {HTMLElement} screen @param {{backLabel?: string, focus?: Element | null}} [options] */
export function advanceTo(screen, { backLabel, focus } = {}) {
  const from = currentScreen();
  leftAt.set(from, focusedNode());
  showScreen(withWayBack(screen, backLabel));
  surface.advanced(screen, from);
  surface.changed(screen);
  moveFocus(focus);
}

/** Shows a screen again as it was left, so that going back needs no call. @param {HTMLElement} screen */
export function returnTo(screen) {
  showScreen(screen);
  surface.changed(screen);
  announce(stage.querySelector(".heading")?.textContent ?? "");
  moveFocus(leftAt.get(screen));
}

/**
 * Runs one call at a time. Buttons are ignored meanwhile, not disabled, which would lose the focus.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(loaded: T) => void} show
 */
export async function attempt(load, show) {
  if (currentWork) return;
  const work = {};
  const opener = focusedNode();
  /** @param {unknown} error */
  const fail = (error) => {
    setWork(null);
    announce("");
    const retry = () => {
      moveFocus(opener);
      attempt(load, show);
    };
    showNotice(failureNotice(error, retry));
  };
  const warn = () => {
    if (currentWork !== work) return;
    const stop = button(
      { class: "secondary" },
      () => fail(new ToolFailure("SERVICE_UNAVAILABLE", true)),
      words.stop,
    );
    stage.querySelector(".notice-slot")?.replaceChildren(noticeOf(element("p", {}, words.slow), stop));
  };
  setWork(work);
  clearNotice();
  announce(words.working);
  const slow = setTimeout(warn, SLOW_AFTER_MS);
  try {
    const loaded = await load();
    if (currentWork !== work) return;
    dropWork();
    announce("");
    show(loaded);
  } catch (error) {
    if (currentWork === work) fail(error);
  } finally {
    clearTimeout(slow);
  }
}
