// Takes an order and hands the shopper over to the shop's checkout.

const MAX_QUANTITY = 10_000;
const MAX_EMAIL_LENGTH = 254;
const MAX_MESSAGE_LENGTH = 1000;

/**
 * A labelled input that can say what is wrong with it.
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} [complaint]
 */
function orderField(label, input, complaint = "") {
  const problem = element("p", { class: "problem", id: `${input.id}-problem` });
  input.setAttribute("aria-describedby", problem.id);
  /** @param {boolean} isValid */
  const mark = (isValid) => {
    input.setAttribute("aria-invalid", String(!isValid));
    problem.textContent = isValid ? "" : complaint;
    return isValid;
  };
  input.addEventListener("input", () => mark(true));
  const node = element("div", { class: "field" }, element("label", { for: input.id }, label), input, problem);
  return { node, input, check: () => mark(input.validity.valid) };
}

/**
 * @param {Gift} gift
 * @param {View} view
 * @param {() => Variant} chosenVariant
 * @param {(quantity: number) => void} onQuantity
 */
function orderForm(gift, view, chosenVariant, onQuantity) {
  const quantity = orderField(
    words.quantity,
    element("input", {
      id: "quantity",
      type: "number",
      required: "",
      min: "1",
      max: String(MAX_QUANTITY),
      value: String(view.arguments.quantity ?? 1),
    }),
    fill(words.quantityInvalid, { count: formatNumber(MAX_QUANTITY) }),
  );
  quantity.input.addEventListener("change", () => {
    if (quantity.input.validity.valid) onQuantity(Number(quantity.input.value));
  });
  const email = orderField(
    words.email,
    element("input", {
      id: "email",
      type: "email",
      required: "",
      pattern: ".+@.+\\..+",
      maxlength: String(MAX_EMAIL_LENGTH),
    }),
    words.emailInvalid,
  );
  const message = orderField(
    words.giftMessage,
    element("textarea", { id: "message", rows: "2", maxlength: String(MAX_MESSAGE_LENGTH) }),
  );
  const fields = gift.kind === "physical" ? [quantity, message] : [quantity, email, message];

  const submit = () => {
    const [invalid] = fields.filter((field) => !field.check());
    if (invalid) return invalid.input.focus();
    const variant = chosenVariant();
    /** @type {Arguments} */
    const wanted = { giftId: gift.id, variantId: variant.id, quantity: Number(quantity.input.value) };
    if (email.input.value) wanted.deliveryEmail = email.input.value;
    if (message.input.value.trim()) wanted.message = message.input.value.trim();
    attempt(
      () => placeOrder(wanted),
      (order) => {
        const url = webUrl(order.checkoutUrl, variant.url, gift.url);
        // The address and the message are not the model's business.
        placedOrders.push({ ...order, ...giftFacts(gift, variant), quantity: wanted.quantity });
        advanceTo(orderScreen(order, goodsText(gift, variant, wanted.quantity), url));
        if (url) openLink(url);
      },
    );
  };

  // Not a form element: a sandbox without allow-forms never fires `submit`.
  const form = element(
    "div",
    { class: "order" },
    ...fields.map((field) => field.node),
    button({ class: "primary large" }, submit, words.checkout),
    element("p", { class: "hint" }, words.payAtShop),
  );
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) submit();
  });
  // A retry would send the details as they were before this edit.
  form.addEventListener("input", clearNotice);
  return form;
}

/** @param {Gift} gift @param {Variant} variant @param {number} quantity */
function goodsText(gift, variant, quantity) {
  const title = gift.variants.length > 1 ? `${gift.title} · ${variant.title}` : gift.title;
  return quantity > 1 ? `${formatNumber(quantity)} × ${title}` : title;
}

/** @param {Order} order @param {string} goods @param {string | undefined} url */
function orderScreen(order, goods, url) {
  const total = formatMoney(order.total, order.currency);
  const receipt = element(
    "div",
    { class: "receipt" },
    element("div", { class: "emblem" }, icon("check")),
    element("h1", { tabindex: "-1" }, words.orderReady),
    element("strong", {}, goods),
    element("p", {}, fill(words.orderTotal, { total })),
    // The link opens by itself, but a browser may block that as a pop-up.
    url
      ? button({ class: "primary large", role: "link" }, () => openLink(url), words.openCheckout, icon("out"))
      : element("p", {}, words.askShopToPay),
    element("p", { class: "hint" }, fill(words.orderNumber, { id: order.id })),
  );
  return element("section", {}, noticeSlot(), receipt);
}
