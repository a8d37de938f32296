// A list of gifts, and where its buttons lead.

import { giftCard } from "./card.js";
import { openDetail } from "./detail.js";
import { button, element, heading, icon } from "./dom.js";
import { emptyAnswer } from "./empty.js";
import {
  cheaperCall,
  excludingCall,
  loadListing,
  loadUnseen,
  narrowedCall,
  relaxedCall,
  similarCall,
} from "./follow-ups.js";
import { fill, formatBudget, plural, words } from "./language.js";
import { advanceTo, attempt } from "./navigation.js";
import { noticeSlot } from "./notices.js";
import { announce, moveFocus, places } from "./stage.js";
import { surface } from "./surface.js";
import { canAskAgain } from "./view.js";

/** @param {Listing} listing */
export function outcomeOf({ items }) {
  return items.length ? plural(words.gifts, items.length) : words.nothingFound;
}

/** @param {() => Promise<Listing>} load @param {string} [title] */
export function followUp(load, title) {
  attempt(load, (listing) => {
    advanceTo(listScreen(listing, title));
    announce(outcomeOf(listing));
  });
}

/** @param {Item} item @param {View} view */
export function alternatives({ id, title }, view) {
  return {
    similar: () => followUp(() => loadUnseen(similarCall(view, id), view), fill(words.similarTo, { title })),
    cheaper: () =>
      followUp(() => loadUnseen(cheaperCall(view, id), view), fill(words.cheaperThan, { title })),
  };
}

/** Puts one new gift in its place, and leaves the others where they are. @param {Listing} listing @param {Item} item */
async function listingWithout(listing, item) {
  const call = excludingCall(listing.view, item.id);
  const rest = listing.items.filter((other) => other !== item);
  const asks = canAskAgain(listing.view);
  if (rest.length === 0 && asks) return loadUnseen(call, listing.view);
  const one = { ...call, arguments: { ...call.arguments, limit: 1 } };
  const next = asks && listing.hasMore ? await loadListing(one, listing.view.seen) : undefined;
  const items = listing.items.flatMap((other) => (other === item ? (next?.items ?? []) : other));
  const view = { ...listing.view, ...call, seen: (next ?? listing).view.seen };
  return { ...listing, items, view, hasMore: Boolean(next?.items.length && next.hasMore) };
}

/** @param {Listing} listing @param {Item} item @param {string} title */
function dismiss(listing, item, title) {
  const place = listing.items.indexOf(item);
  attempt(
    () => listingWithout(listing, item),
    (rest) => {
      const screen = listScreen(rest, title);
      // The shopper is working down the list, so focus stays at the same place in it.
      const titles = screen.querySelectorAll(".title");
      advanceTo(screen, { backLabel: words.undo, focus: titles[Math.min(place, titles.length - 1)] });
      announce(`${fill(words.removed, { title: item.title })}. ${outcomeOf(rest)}`);
    },
  );
}

/** @param {Listing} listing @param {Item[]} items @param {string} title @param {Promise<void>} [completed] */
function cardsOf(listing, items, title, completed) {
  const { view } = listing;
  return items.map((item) => {
    const refine = { ...alternatives(item, view), dismiss: () => dismiss(listing, item, title) };
    const isTopPick = item.id === view.seen[0] && view.tool === "recommend_gifts";
    return giftCard(item, view, { isTopPick, open: () => openDetail(item, view, refine), refine, completed });
  });
}

/** @param {Listing} listing @param {(items: Item[]) => void} onMore */
function moreButton(listing, onMore) {
  const { view } = listing;
  /** @param {Listing} next */
  const add = (next) => {
    listing.items.push(...next.items);
    view.seen = next.view.seen;
    listing.hasMore = next.items.length > 0 && next.hasMore;
    if (!listing.hasMore) node.replaceWith(end);
    if (next.items.length) onMore(next.items);
    else moveFocus(end);
  };
  const end = element("p", { class: "hint", tabindex: "-1" }, words.noMore);
  const ask = () => attempt(() => loadListing(view, view.seen), add);
  const node = button({ class: "secondary" }, ask, icon("more"), words.moreIdeas);
  return node;
}

/** @param {string[]} categories @param {View} view @param {string} title */
function categoryChoices(categories, view, title) {
  /** @param {string} name */
  const narrow = (name) => followUp(() => loadListing(narrowedCall(view, name)), `${title} · ${name}`);
  const choices = categories.map((name) => button({ class: "secondary" }, () => narrow(name), name));
  return element("div", { class: "categories", role: "group", "aria-label": words.categories }, ...choices);
}

/** @param {Listing} listing @param {string} [title] */
export function listScreen(
  listing,
  title = listing.view.tool === "similar_gifts" ? words.similar : words.ideas,
) {
  const { items, meta, view } = listing;
  const byline = element("p", {});
  const writeByline = () => {
    const facts = [items.length && plural(words.gifts, items.length), formatBudget(view.arguments.budget)];
    byline.textContent = [...facts, surface.shop()?.name].filter(Boolean).join(" · ");
  };
  writeByline();
  const header = element("header", {}, heading(title), byline);
  const screen = element("section", {}, header, surface.aboveList?.(listing), noticeSlot());
  places.set(screen, { view, listing });
  if (items.length === 0) {
    /** @param {Relaxation} relaxation */
    const relax = (relaxation) =>
      followUp(
        () => loadListing(relaxedCall(view, relaxation)),
        relaxation.field === "cheaper" ? undefined : title,
      );
    screen.append(emptyAnswer(listing, relax));
    return screen;
  }
  const completed = surface.complete?.(items);
  completed?.then(writeByline);
  const list = element("ul", { class: "cards" }, ...cardsOf(listing, items, title, completed));
  /** @param {Item[]} added */
  const showMore = (added) => {
    const cards = cardsOf(listing, added, title, surface.complete?.(added));
    list.append(...cards);
    writeByline();
    surface.changed(screen);
    announce(outcomeOf(listing));
    moveFocus(cards[0].querySelector(".title"));
  };
  const more = listing.hasMore && canAskAgain(view) && moreButton(listing, showMore);
  screen.append(list, element("div", { class: "onward" }, more, surface.belowList?.()));
  if (meta.advice) screen.append(element("p", { class: "advice" }, icon("idea"), meta.advice));
  if (meta.categories?.length && canAskAgain(view))
    screen.append(categoryChoices(meta.categories, view, title));
  return screen;
}

export function loadingScreen(title = words.loading) {
  const bones = () => [element("div", { class: "picture" }), element("i", {}), element("i", {})];
  const cards = Array.from({ length: 3 }, () => element("div", { class: "skeleton" }, ...bones()));
  const skeletons = element("div", { class: "skeletons", "aria-hidden": "true" }, ...cards);
  return element("section", {}, element("header", {}, heading(title)), noticeSlot(), skeletons);
}
