// One gift in a list.

/**
 * @typedef {object} CardActions
 * @property {() => void} open
 * @property {() => void} similar
 * @property {() => void} cheaper
 * @property {() => void} dismiss
 */

/** @param {Item} item @param {number} place @param {View} view @param {CardActions} actions */
function giftCard(item, place, view, actions) {
  const titleId = `gift-${place}`;
  // Every card has the same buttons; the title tells a screen reader which gift they are for.
  const about = { "aria-describedby": titleId };
  const url = webUrl(item.url);
  const isTopPick = place === 0 && view.tool === "recommend_gifts";

  // Where the shop takes orders, the way to its checkout is through the detail view.
  const { takesOrders } = view.shop;
  const buy =
    url && !takesOrders
      ? button({ class: "primary", role: "link", ...about }, () => openLink(url), words.buy, icon("out"))
      : button({ class: "primary", ...about }, actions.open, takesOrders ? words.buy : words.details);

  const cover = picture(view.images[item.id]);
  cover.addEventListener("click", actions.open);
  const summary = element(
    "div",
    { class: "summary" },
    element(
      "div",
      { class: "badges" },
      isTopPick && element("span", { class: "badge top" }, words.topPick),
      kindBadge(item.kind),
    ),
    element("h2", { id: titleId }, button({ class: "title" }, actions.open, element("span", {}, item.title))),
    element("p", { class: "reason" }, item.reason),
    element("div", { class: "offer" }, priceLine(item, item.budgetPrice, view.arguments.budget), buy),
  );
  const refinements = element(
    "div",
    { class: "refinements" },
    button(about, actions.similar, icon("similar"), words.moreLikeThis),
    button(about, actions.cheaper, icon("cheaper"), words.cheaper),
    button(about, actions.dismiss, icon("dismiss"), words.notThis),
  );
  return element("li", {}, element("article", { class: "card" }, cover, summary, refinements));
}
