// Asks for what an order needs.

import { button, element } from "./dom.js";
import { fill, formatNumber, words } from "./language.js";
import { clearNotice } from "./notices.js";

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
 * @param {(details: Arguments) => void} onSubmit
 * @param {(quantity: number) => void} onQuantity
 */
export function orderForm(gift, view, onSubmit, onQuantity) {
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
    /** @type {Arguments} */
    const details = { quantity: Number(quantity.input.value) };
    if (email.input.value) details.deliveryEmail = email.input.value;
    if (message.input.value.trim()) details.message = message.input.value.trim();
    onSubmit(details);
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
