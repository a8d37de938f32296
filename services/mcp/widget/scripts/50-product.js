// The parts that a card and the detail view share: picture, badges and price.

/** @param {string | undefined} url */
function picture(url) {
  const frame = element("div", { class: "picture" });
  const showPlaceholder = () => {
    frame.classList.add("missing");
    frame.replaceChildren(icon("gift"), element("span", {}, words.noPicture));
  };
  if (url && (webUrl(url) || url.startsWith("data:image/"))) {
    // The title is right beside it, so alternative text would only repeat that.
    const image = element("img", { alt: "", referrerpolicy: "no-referrer", src: url });
    image.addEventListener("error", showPlaceholder);
    frame.append(image);
  } else {
    showPlaceholder();
  }
  return frame;
}

/** @param {Kind | undefined} kind */
function kindBadge(kind) {
  return (kind === "digital" || kind === "experience") && element("span", { class: "badge" }, words[kind]);
}

/** @param {Priced} priced @param {number} [budgetPrice] @param {Budget} [budget] */
function priceLine({ price, currency, listPrice = price }, budgetPrice, budget) {
  const line = element("p", { class: "price" }, element("strong", {}, formatMoney(price, currency)));
  if (listPrice > price) {
    line.classList.add("sale");
    line.append(" ", element("s", {}, unseen(`${words.was} `), formatMoney(listPrice, currency)));
  }
  if (budgetPrice !== undefined && budget) {
    const converted = `≈ ${formatMoney(budgetPrice, budget.currency)}`;
    line.append(" ", element("span", { class: "converted" }, converted));
  }
  return line;
}
