// The finder proper: a box for a sentence, above the screens.

import { SHOP } from "../built-in.js";
import { element, icon, webUrl } from "../cards/dom.js";
import { loadListing } from "../cards/follow-ups.js";
import { fill, words } from "../cards/language.js";
import { listScreen, outcomeOf } from "../cards/list.js";
import { advanceTo, attempt, dropWork } from "../cards/navigation.js";
import { showAddress } from "../cards/notices.js";
import { announce, announcer, currentScreen, places, stage } from "../cards/stage.js";
import { useSurface } from "../cards/surface.js";
import { callApi, likelyCountry } from "./api.js";
import { searchChips } from "./chips.js";
import { followHistory, historyEntry, pushScreen, updateEntry } from "./history.js";
import { fragmentOf } from "./link.js";
import { blankView, loadChoices } from "./quiz.js";
import { restore } from "./restore.js";

const MAX_SENTENCE = 4000;

/** @type {Surface} */
const SITE = {
  call: callApi,
  shop: () => ({ takesOrders: SHOP.takesOrders }),
  open: (url) => (SHOP.isSample ? showAddress(words.sampleLink, url) : location.assign(url)),
  followsLinks: !SHOP.isSample,
  advanced: pushScreen,
  changed: updateEntry,
  back() {
    if (historyEntry().hasPrevious) return history.back();
    // A shared link has no earlier entry, so Back leads to its list.
    const { view, isQuiz } = places.get(currentScreen()) ?? {};
    restore(isQuiz ? "" : fragmentOf({ view }));
  },
  aboveList: searchChips,
};

/** @param {string} sentence */
function search(sentence) {
  dropWork();
  attempt(
    () => loadListing({ tool: "find", arguments: { text: sentence, country: likelyCountry() } }),
    (listing) => {
      const deadlineUnchecked = (listing.deadlineUnchecked ??= false);
      const screen = listScreen(listing);
      advanceTo(screen);
      updateEntry(screen, { sentence, deadlineUnchecked });
      announce(outcomeOf(listing));
    },
  );
}

/** @param {HTMLElement} panel @param {boolean} isWholePage */
export function startFinder(panel, isWholePage) {
  const box = element("input", {
    id: "sentence",
    type: "text",
    enterkeyhint: "search",
    autocomplete: "off",
    maxlength: String(MAX_SENTENCE),
    "aria-label": words.headline,
    "aria-describedby": "lead",
  });
  const form = element(
    "form",
    { role: "search", "aria-label": words.finder },
    box,
    element(
      "button",
      { class: "primary large", "aria-label": words.find },
      icon("search"),
      element("span", {}, words.find),
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (box.value.trim()) search(box.value);
    else box.focus();
  });
  const home = isWholePage && SHOP.name && !SHOP.isSample && webUrl(SHOP.url);
  const name = home ? element("a", { href: home }, SHOP.name) : SHOP.name;
  const intro = element(
    "div",
    { class: "intro" },
    element("p", { class: "brand" }, icon("gift"), name, name && " · ", words.finder),
    element(isWholePage ? "h1" : "h2", { id: "headline" }, words.headline),
    element("p", { id: "lead" }, words.lead),
    form,
  );
  panel.append(intro, stage, announcer);
  useSurface(SITE);
  // An example of something that this shop has. The box works without one.
  loadChoices(blankView(), "who").then(
    ({ segments: [first] }) => (box.placeholder = first ? fill(words.sentenceExample, first) : ""),
    () => {},
  );
  followHistory(restore, () => (box.value = historyEntry().sentence ?? ""));
}
