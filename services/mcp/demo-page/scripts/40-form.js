// Plays the model's part: reads the description, asks for gifts and shows the widget.

/** @typedef {{name: string, currencies: string[], ratesNote: string | null, budget: number}} Shop */

/** The server puts its own JSON in place of the string. @type {unknown} */
const shopJson = "/*SHOP*/";
const shop = /** @type {Shop} */ (shopJson);

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const form = /** @type {HTMLFormElement} */ (byId("form"));
const fields = {
  description: /** @type {HTMLInputElement} */ (byId("description")),
  budget: /** @type {HTMLInputElement} */ (byId("budget")),
  currency: /** @type {HTMLSelectElement} */ (byId("currency")),
  language: /** @type {HTMLSelectElement} */ (byId("language")),
};
let latestSearch = 0;

function refreshLabels() {
  /** @type {Record<string, string>} */
  const words = MESSAGES[fields.language.value];
  document.documentElement.lang = fields.language.value;
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = words[node.getAttribute("data-text") ?? ""];
  }
  fields.description.placeholder = words.placeholder;
  byId("rates-note").hidden = !shop.ratesNote || fields.currency.value === shop.currencies[0];
}

/** @param {{name: string, arguments: object}} call */
function callTool(call) {
  byId("calls").hidden = false;
  byId("call-log").append(`${call.name} ${JSON.stringify(call.arguments)}\n`);
  return askServer("tools/call", call);
}

async function search() {
  const thisSearch = ++latestSearch;
  const locale = fields.language.value;
  const description = fields.description.value;
  const budget = { max: fields.budget.valueAsNumber, currency: fields.currency.value };
  byId("remark").textContent = "";
  byId("call-log").textContent = "";
  try {
    const profile = await callTool({ name: "profile_to_segments", arguments: { description, locale } });
    if (profile.isError) throw new Error(JSON.parse(profile.content[0].text).error.message);
    const { segments, avoid, recipient, occasion = "unspecified", question } = profile.structuredContent;
    const input = { segments, avoid, recipient, occasion, budget, locale };
    const [resource, result] = await Promise.all([
      fetchWidget("recommend_gifts"),
      callTool({ name: "recommend_gifts", arguments: input }),
    ]);
    if (thisSearch !== latestSearch) return;
    const frame = hostWidget(resource, { input, result, callTool });
    frame.title = MESSAGES[locale].results;
    byId("widget").replaceChildren(frame);
    byId("remark").textContent = question ?? "";
    // On a phone the form fills the screen.
    frame.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (thisSearch !== latestSearch) return;
    byId("widget").replaceChildren();
    byId("remark").textContent = `${MESSAGES[locale].failed} (${/** @type {Error} */ (error).message})`;
  }
}

/** @param {(typeof EXAMPLES)[number]} example */
function exampleChip({ language, text, budget }) {
  const chip = document.createElement("button");
  chip.type = "button";
  chip.lang = language;
  chip.textContent = text;
  chip.addEventListener("click", () => {
    const usable = budget && shop.currencies.includes(budget.currency) ? budget : undefined;
    fields.description.value = text;
    fields.language.value = language;
    fields.budget.valueAsNumber = usable?.max ?? shop.budget;
    fields.currency.value = usable?.currency ?? shop.currencies[0];
    refreshLabels();
    form.requestSubmit();
  });
  return chip;
}

byId("shop-name").textContent = shop.name;
byId("rates-note").textContent = shop.ratesNote;
byId("examples").append(...EXAMPLES.map(exampleChip));
fields.budget.valueAsNumber = shop.budget;
fields.currency.append(...shop.currencies.map((code) => new Option(code)));
fields.language.value = Object.keys(MESSAGES).find((code) => navigator.language.startsWith(code)) ?? "en";
refreshLabels();

form.addEventListener("change", refreshLabels);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
