// One gift in full: its pictures, description and variants, and the way to buy it.

const MAX_PICTURES = 5;
const SHORT_DESCRIPTION = 240;

/** @param {Item} item @param {View} view */
function openDetail(item, view) {
  const call = { tool: "get_gift", arguments: { giftId: item.id, locale: view.arguments.locale } };
  attempt(
    async () => readAnswer(await callTool(call)).gift,
    (gift) => advanceTo(detailScreen(gift, item, view)),
  );
}

/** @param {Gift} gift @param {Item} item @param {View} view */
function detailScreen(gift, item, view) {
  const inStock = gift.variants.filter((variant) => variant.inStock);
  // The card's variant is the one known to fit the budget.
  let chosen = inStock.find(({ id }) => id === item.variantId) ?? inStock[0] ?? gift.variants[0];
  let quantity = view.arguments.quantity ?? 1;

  const screen = element("section", {});
  const delivery = deliveryLine(gift, view);
  const price = element("div", { "aria-live": "polite" });
  const why = element("p", { class: "why" }, icon("similar"), item.reason);
  /** @param {Variant} variant */
  const choose = (variant) => {
    chosen = variant;
    const costsTheSame = variant.price === item.price && variant.currency === item.currency;
    const budgetPrice = costsTheSame ? item.budgetPrice : undefined;
    price.replaceChildren(priceLine(variant, budgetPrice, view.arguments.budget));
    // A reason may speak of the card's price, and would be false for another.
    why.hidden = !costsTheSame;
    delivery.update(variant, quantity);
    screenFacts.set(screen, giftFacts(gift, variant));
    tellModel(screen);
  };
  choose(chosen);

  /** @param {number} wanted */
  const changeQuantity = (wanted) => {
    quantity = wanted;
    delivery.update(chosen, quantity);
  };
  const purchase = () => {
    if (inStock.length === 0) return element("p", { class: "problem" }, words.soldOut);
    const page = () => webUrl(chosen.url, gift.url, item.url);
    if (!view.shop.takesOrders) return shopLink(page, "primary large");
    const form = orderForm(gift, view, () => chosen, changeQuantity);
    form.append(shopLink(page, "quiet") ?? "");
    return form;
  };
  const picker = gift.variants.length > 1 && variantPicker(gift.variants, chosen, choose);
  if (picker) picker.addEventListener("change", clearNotice);

  const facts = element(
    "div",
    { class: "facts" },
    gift.brand && element("p", { class: "hint" }, gift.brand),
    element("h1", { tabindex: "-1" }, gift.title),
    kindBadge(gift.kind),
    price,
    delivery.node,
    gift.description && description(gift.description),
    picker,
    why,
    purchase(),
    noticeSlot(),
  );
  const pictures = gallery(gift.images?.length ? gift.images : [view.images[item.id]]);
  screen.append(element("div", { class: "detail" }, pictures, facts));
  return screen;
}

/** A long one starts folded, so that it does not bury the way to buy. @param {string} text */
function description(text) {
  const paragraph = element("p", { tabindex: "-1" }, text);
  const node = element("div", { class: "description" }, paragraph);
  if (text.length <= SHORT_DESCRIPTION * 1.5) return node;
  const unfold = () => {
    paragraph.textContent = text;
    node.replaceChildren(paragraph);
    paragraph.focus();
  };
  paragraph.textContent = `${text.slice(0, SHORT_DESCRIPTION).replace(/\s+\S*$/, "")}…`;
  node.append(button({ class: "quiet" }, unfold, words.readMore));
  return node;
}

/** @param {() => string | undefined} currentUrl @param {string} look */
function shopLink(currentUrl, look) {
  const follow = () => {
    const url = currentUrl();
    if (url) openLink(url);
  };
  const attributes = { class: look, role: "link" };
  return currentUrl() && button(attributes, follow, words.viewInShop, icon("out"));
}

/** @param {string[]} urls */
function gallery(urls) {
  const shown = element("div", {});
  const thumbnails = urls.slice(0, MAX_PICTURES).map((url, place) => {
    const label = fill(words.picture, { number: formatNumber(place + 1) });
    return button({ "aria-label": label }, () => show(place), picture(url));
  });
  /** @param {number} wanted */
  function show(wanted) {
    shown.replaceChildren(picture(urls[wanted]));
    thumbnails.forEach((thumbnail, place) =>
      thumbnail.setAttribute("aria-pressed", String(place === wanted)),
    );
  }
  show(0);
  const strip = thumbnails.length > 1 && element("div", { class: "thumbnails" }, ...thumbnails);
  return element("div", { class: "gallery" }, shown, strip);
}
