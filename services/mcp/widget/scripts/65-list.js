// A list of gifts, and where its buttons lead.

/** @param {Listing} listing @param {string} [title] */
function listScreen(listing, title = listing.view.tool === "similar_gifts" ? words.similar : words.ideas) {
  const { items, meta, view } = listing;
  const facts = [items.length && plural(words.gifts, items.length), formatBudget(view.arguments.budget)];
  const screen = element(
    "section",
    {},
    element(
      "header",
      {},
      element("h1", { tabindex: "-1" }, title),
      element("p", {}, [...facts, view.shop.name].filter(Boolean).join(" · ")),
    ),
    noticeSlot(),
  );
  screenFacts.set(screen, listFacts(listing));
  if (items.length === 0) {
    /** @param {Relaxation} relaxation */
    const relax = (relaxation) =>
      followUp(relaxedCall(view, relaxation), relaxation.field === "cheaper" ? undefined : title);
    screen.append(emptyAnswer(listing, relax));
    return screen;
  }
  const cards = items.map((item, place) =>
    giftCard(item, place, view, {
      open: () => openDetail(item, view),
      similar: () => followUp(similarCall(view, item.id), fill(words.similarTo, { title: item.title })),
      cheaper: () => followUp(cheaperCall(view, item.id), fill(words.cheaperThan, { title: item.title })),
      dismiss: () => dismiss(item, place, view, title),
    }),
  );
  screen.append(element("ul", { class: "cards" }, ...cards));
  if (meta.advice) screen.append(element("p", { class: "advice" }, icon("idea"), meta.advice));
  if (meta.categories?.length) screen.append(categoryChoices(meta.categories, view, title));
  return screen;
}

/** @param {string[]} categories @param {View} view @param {string} title */
function categoryChoices(categories, view, title) {
  const choices = categories.map((name) =>
    button({ class: "secondary" }, () => followUp(narrowedCall(view, name), `${title} · ${name}`), name),
  );
  return element("div", { class: "categories", role: "group", "aria-label": words.categories }, ...choices);
}

/** @param {Listing} listing */
function outcomeOf({ items }) {
  return items.length ? plural(words.gifts, items.length) : words.nothingFound;
}

/** @param {Call} call */
async function loadListing(call) {
  return readListing(await callTool(call));
}

/** @param {Call} call @param {string} [title] */
function followUp(call, title) {
  attempt(
    () => loadListing(call),
    (listing) => {
      advanceTo(listScreen(listing, title));
      announce(outcomeOf(listing));
    },
  );
}

/** @param {Item} item @param {number} place @param {View} view @param {string} title */
function dismiss(item, place, view, title) {
  attempt(
    () => loadListing(excludingCall(view, item.id)),
    (listing) => {
      const screen = listScreen(listing, title);
      // The shopper is working down the list, so focus stays at the same place in it.
      const titles = screen.querySelectorAll(".title");
      advanceTo(screen, { backLabel: words.undo, focus: titles[Math.min(place, titles.length - 1)] });
      announce(`${fill(words.removed, { title: item.title })}. ${outcomeOf(listing)}`);
    },
  );
}

function loadingScreen() {
  const bones = () => [element("div", { class: "picture" }), element("i", {}), element("i", {})];
  const cards = Array.from({ length: 3 }, () => element("div", { class: "skeleton" }, ...bones()));
  return element(
    "section",
    {},
    element("header", {}, element("h1", { tabindex: "-1" }, words.loading)),
    element("div", { class: "skeletons", "aria-hidden": "true" }, ...cards),
  );
}

/** Stands in for a first answer that never came. @param {HTMLElement} notice */
function noticeScreen(notice) {
  const slot = noticeSlot();
  slot.append(notice);
  return element("section", {}, element("header", {}, element("h1", { tabindex: "-1" }, words.ideas)), slot);
}
