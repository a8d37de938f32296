// The cards' surface in a chat: a row of cards inline, and all the rest in the host's fullscreen mode.

import { button } from "../cards/dom.js";
import { words } from "../cards/language.js";
import { returnTo, showScreen } from "../cards/navigation.js";
import { showAddress } from "../cards/notices.js";
import { currentScreen, moveFocus, places, stage } from "../cards/stage.js";
import { CONFIRMED_CALL_TIMEOUT_MS, askHost } from "./bridge.js";
import { noteOrder, tellModel } from "./model-context.js";
import { knownShop, loadGallery, loadPictures } from "./pictures.js";
import { callTool } from "./tools.js";

/** The screens behind the current one. @type {HTMLElement[]} */
export const trail = [];

/** Shows a screen with no way back, and leaves focus in the conversation. @param {HTMLElement} screen */
export function startAt(screen) {
  trail.length = 0;
  showScreen(screen);
}

/** @param {HostContext} context Only the parts that changed. */
export function followDisplayMode({ displayMode, availableDisplayModes }) {
  if (availableDisplayModes)
    stage.toggleAttribute("data-can-expand", availableDisplayModes.includes("fullscreen"));
  const hasClosed = stage.dataset.mode === "fullscreen" && displayMode === "inline";
  stage.dataset.mode = displayMode ?? stage.dataset.mode ?? "inline";
  // Inline there is room only for a list.
  while (hasClosed && trail.length && !places.get(currentScreen())?.listing) ASSISTANT.back();
}

async function expand() {
  if (!stage.hasAttribute("data-can-expand") || stage.dataset.mode === "fullscreen") return;
  // Refused, the screen stays where it is.
  const reply = await askHost("ui/request-display-mode", { mode: "fullscreen" }).catch(() => undefined);
  if (reply?.mode === "fullscreen") followDisplayMode({ displayMode: reply.mode });
}

/** @param {string} url */
async function openLink(url) {
  const screen = currentScreen();
  const reply = await askHost("ui/open-link", { url }, CONFIRMED_CALL_TIMEOUT_MS).catch(() => null);
  if ((!reply || reply.isError) && screen.isConnected) showAddress(words.linkNotOpened, url);
}

/** @type {Surface} */
export const ASSISTANT = {
  call: callTool,
  shop: () => knownShop,
  complete: loadPictures,
  completeGallery: loadGallery,
  open: openLink,
  followsLinks: false,
  advanced(screen, from) {
    trail.push(from);
    if (!places.get(screen)?.listing) expand();
  },
  changed: tellModel,
  back() {
    const previous = trail.pop();
    if (previous) returnTo(previous);
  },
  ordered: noteOrder,
  belowList: () =>
    button({ class: "secondary expand" }, () => expand().then(() => moveFocus()), words.refine),
};
