// Shows the start, or what a link stands for.

import { detailScreen } from "../cards/detail.js";
import { button, element } from "../cards/dom.js";
import { loadListing } from "../cards/follow-ups.js";
import { loadGift } from "../cards/gift.js";
import { words } from "../cards/language.js";
import { alternatives, listScreen, loadingScreen } from "../cards/list.js";
import { attempt, showScreen, withWayBack } from "../cards/navigation.js";
import { failureNotice } from "../cards/notices.js";
import { receiptScreen } from "../cards/order.js";
import { currentScreen, moveFocus, places } from "../cards/stage.js";
import { ToolFailure } from "../cards/surface.js";
import { historyEntry, updateEntry } from "./history.js";
import { readFragment } from "./link.js";
import { QUESTIONS } from "./questions.js";
import { blankView, loadChoices, questionScreen } from "./quiz.js";

/** @param {HTMLElement} screen */
function settleOn(screen) {
  showScreen(screen);
  updateEntry(screen);
}

/** The quiz's first question. It waits for no call, and is redrawn if the shop has nothing for children. */
export function showStart() {
  /** @param {Choices} choices */
  const startScreen = (choices) => {
    const screen = questionScreen(blankView(), "who", true, choices, words.orPick);
    screen.classList.add("start");
    places.delete(screen);
    return screen;
  };
  const hopeful = startScreen({ ages: [0], segments: [], budgets: [], currency: "" });
  settleOn(hopeful);
  loadChoices(blankView(), "who").then(
    (choices) => {
      const actual = startScreen(choices);
      if (actual.isEqualNode(hopeful) || currentScreen() !== hopeful) return;
      hopeful.querySelector(".tiles")?.replaceWith(actual.querySelector(".tiles") ?? "");
    },
    // The next step asks again, and tells of a failure.
    () => {},
  );
}

/** @param {string} giftId @param {string | null} variantId @param {View} view */
async function linkedGift(giftId, variantId, view) {
  const gift = await loadGift(giftId, view);
  const { variants } = gift;
  const variant =
    variants.find(({ id }) => id === variantId) ?? variants.find(({ inStock }) => inStock) ?? variants[0];
  const item = { ...variant, id: gift.id, title: gift.title, reason: "", variantId: variantId ?? variant.id };
  return withWayBack(detailScreen(gift, item, view, alternatives(item, view)));
}

/** @param {import("./link.js").Link} link */
async function linkedScreen({ view, gift, variant, step, isQuiz }) {
  const { receipt, hasPrevious } = historyEntry();
  if (receipt) {
    const screen = withWayBack(receiptScreen(receipt));
    places.set(screen, { view, receipt });
    return screen;
  }
  let loss;
  try {
    if (gift) return await linkedGift(gift, variant, view);
  } catch (failure) {
    // The search that led to it is still good.
    if (!(failure instanceof ToolFailure && failure.code === "GIFT_NOT_FOUND")) throw failure;
    loss = failureNotice(failure);
  }
  if (step && QUESTIONS.has(step))
    return withWayBack(questionScreen(view, step, isQuiz, await loadChoices(view, step)));
  const listing = await loadListing(view, view.seen);
  // The link's count is of all that were shown, and no limit for what follows.
  delete listing.view.arguments.limit;
  const screen = listScreen(listing);
  if (loss) screen.querySelector(".notice-slot")?.append(loss);
  return hasPrevious ? withWayBack(screen) : screen;
}

/** @param {string} fragment */
export function restore(fragment) {
  if (!fragment) return showStart();
  const waiting = loadingScreen(words.ideas);
  const startOver = () => {
    showStart();
    moveFocus();
  };
  waiting.append(
    element("div", { class: "onward" }, button({ class: "secondary" }, startOver, words.startOver)),
  );
  showScreen(waiting);
  attempt(() => linkedScreen(readFragment(fragment)), settleOn);
}
