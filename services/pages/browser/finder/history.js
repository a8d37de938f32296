// Keeps the browser's history in step with the screens, so that Back, reload and a shared link keep the search.

import { returnTo } from "../cards/navigation.js";
import { currentScreen, places } from "../cards/stage.js";
import { fragmentOf, isOurs } from "./link.js";

/** Tells this page's entries from those of an earlier load, whose screens are gone. */
const LOAD_ID = Math.random();
/** @type {HTMLElement[]} */
const keptScreens = [];

/**
 * @typedef {object} Entry What the finder keeps in one step of the history.
 * @property {number} [load]
 * @property {number} [screen]
 * @property {string} [fragment] What the screen stands for, even where the address has one of the site's anchors.
 * @property {boolean} [hasPrevious]
 * @property {Receipt} [receipt]
 * @property {string} [sentence]
 * @property {boolean} [deadlineUnchecked]
 */

/** @type {Entry} */
let lastEntry = {};

/** @returns {Entry} */
export function historyEntry() {
  return history.state?.giftgenius ?? {};
}

/** @param {"pushState" | "replaceState"} method @param {Entry} entry @param {URL} [url] */
function write(method, entry, url) {
  lastEntry = entry;
  // The site's own router may keep its state here too.
  history[method]({ ...history.state, giftgenius: entry }, "", url);
}

/** @param {"pushState" | "replaceState"} method @param {HTMLElement} screen @param {Entry} changes */
function record(method, screen, changes) {
  if (!keptScreens.includes(screen)) keptScreens.push(screen);
  const [place, url] = [places.get(screen), new URL(location.href)];
  const own = {
    load: LOAD_ID,
    screen: keptScreens.indexOf(screen),
    fragment: fragmentOf(place),
    receipt: place?.receipt,
  };
  if (own.fragment || isOurs(url.hash)) url.hash = own.fragment;
  write(method, { ...historyEntry(), ...own, ...changes }, url);
}

/** @param {HTMLElement} screen */
export function pushScreen(screen) {
  record("pushState", screen, { hasPrevious: true });
}

/** @param {HTMLElement} screen @param {Entry} [changes] */
export function updateEntry(screen, changes = {}) {
  record("replaceState", screen, changes);
}

/** @param {(fragment: string) => void} restore Shows what a fragment stands for. @param {() => void} onMoved */
export function followHistory(restore, onMoved) {
  const path = location.pathname;
  const load = () => restore(isOurs(location.hash) ? location.hash : (historyEntry().fragment ?? ""));
  addEventListener("popstate", () => {
    if (location.pathname !== path) return;
    const { load: loadId, screen = -1 } = historyEntry();
    const kept = loadId === LOAD_ID ? keptScreens[screen] : undefined;
    // A jump to one of the site's own anchors leaves the finder as it is.
    if (loadId === undefined && !isOurs(location.hash)) return write("replaceState", lastEntry);
    if (!kept) load();
    else if (kept !== currentScreen()) returnTo(kept);
    onMoved();
  });
  load();
  onMoved();
}
