// Connects to the host, follows its look and shows the answer that the model asked for.

import { STYLES } from "../built-in.js";
import { adoptStyles, element, heading } from "../cards/dom.js";
import { loadListing } from "../cards/follow-ups.js";
import { language, useLanguage, words } from "../cards/language.js";
import { listScreen, loadingScreen, outcomeOf } from "../cards/list.js";
import { attempt, isWorking } from "../cards/navigation.js";
import { failureNotice, noticeOf, noticeSlot } from "../cards/notices.js";
import { announce, announcer, currentScreen, moveFocus, stage } from "../cards/stage.js";
import { ToolFailure, useSurface } from "../cards/surface.js";
import { canAskAgain, listingOf, unechoedArguments } from "../cards/view.js";
import { ASSISTANT, followDisplayMode, startAt, trail } from "./assistant.js";
import { askHost, notifyHost, onHostNotification } from "./bridge.js";
import { tellModel, useHostCapabilities } from "./model-context.js";
import { readAnswer } from "./tools.js";

/** The model's own call, once the host has told of it. @type {Call | undefined} */
let firstCall;
/** Completes a first answer that came before its call did. @type {((call: Call) => void) | undefined} */
let onLateCall;
let isWaiting = true;

/** @param {HostContext} context Only the parts that changed. */
function applyHostContext(context) {
  const [{ theme, locale, styles }, root] = [context, document.documentElement];
  followDisplayMode(context);
  if (theme) root.dataset.theme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    if (name.startsWith("--")) root.style.setProperty(name, value ?? "");
  }
  // An answer names its own language, which must go on matching its reasons.
  if (isWaiting && locale) showWaiting(firstCall?.arguments.locale || locale);
}

/** @param {unknown} locale */
function speak(locale) {
  useLanguage(locale);
  document.documentElement.lang = language;
  document.title = words.ideas;
}

/** @param {unknown} locale */
function showWaiting(locale) {
  isWaiting = true;
  speak(locale);
  startAt(loadingScreen());
  announce(words.loading);
}

/** @param {Listing} listing */
function showFirstListing(listing) {
  isWaiting = false;
  speak(listing.meta.language);
  startAt(listScreen(listing));
  announce(outcomeOf(listing));
}

/** @param {HTMLElement} notice */
function showFirstNotice(notice) {
  isWaiting = false;
  const slot = noticeSlot();
  slot.append(notice);
  startAt(element("section", {}, element("header", {}, heading(words.ideas)), slot));
  announce("");
}

/** @param {Call} call */
function retryFirstCall(call) {
  attempt(
    () => loadListing(call),
    (listing) => {
      showFirstListing(listing);
      tellModel(currentScreen());
      moveFocus();
    },
  );
}

/** @param {ToolResult} result */
function showFirstResult(result) {
  const call = firstCall;
  try {
    const listing = listingOf(readAnswer(result), call?.arguments ?? {});
    showFirstListing(listing);
    if (!call) onLateCall = (late) => completeFirstListing(listing, late);
  } catch (error) {
    showFirstNotice(failureNotice(error, call && (() => retryFirstCall(call))));
    if (!call) onLateCall = () => showFirstResult(result);
  }
}

/** @param {Listing} listing @param {Call} call */
function completeFirstListing(listing, call) {
  const lackedChoices = !canAskAgain(listing.view);
  Object.assign(listing.view.arguments, unechoedArguments(call.arguments));
  if (lackedChoices && trail.length === 0 && !isWorking()) showFirstListing(listing);
}

function reportSize() {
  const { width, height } = document.body.getBoundingClientRect();
  notifyHost("size-changed", { width: Math.ceil(width), height: Math.ceil(height) });
}

async function connect() {
  showWaiting(navigator.language);
  try {
    const { hostContext, hostCapabilities } = await askHost("ui/initialize", {
      appInfo: { name: "GiftGenius", version: "1" },
      appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
      protocolVersion: "2026-01-26",
    });
    useHostCapabilities(hostCapabilities);
    applyHostContext(hostContext ?? {});
    notifyHost("initialized");
    new ResizeObserver(reportSize).observe(document.body);
  } catch {
    showFirstNotice(failureNotice(new ToolFailure("SERVICE_UNAVAILABLE", true), connect));
  }
}

onHostNotification("host-context-changed", applyHostContext);

onHostNotification("tool-input", ({ arguments: args = {} }) => {
  firstCall = { tool: unechoedArguments(args).giftId ? "similar_gifts" : "recommend_gifts", arguments: args };
  if (isWaiting) showWaiting(args.locale);
  onLateCall?.(firstCall);
  onLateCall = undefined;
});

onHostNotification("tool-result", showFirstResult);

onHostNotification("tool-cancelled", () => {
  if (isWaiting) showFirstNotice(noticeOf(element("p", {}, words.cancelled)));
});

useSurface(ASSISTANT);
adoptStyles(document, STYLES);
followDisplayMode({});
document.body.append(element("main", { class: "gifts" }, stage, announcer));
connect();
