// Puts messages, numbers and money into the shopper's language.

// Chromium ships without Azerbaijani number data. German writes numbers and prices the same way.
const NUMBER_LOCALES = { en: "en", uk: "uk", az: "de" };
// Other narrow symbols are ambiguous: "$" could be any dollar.
const NARROW_CURRENCIES = ["UAH", "AZN"];

/** @type {Language} */
let language = "en";
let words = MESSAGES.en;

/** Switches to a locale's language, if the widget has it. @param {unknown} locale */
function useLanguage(locale) {
  const code = String(locale).toLowerCase().split(/[-_]/)[0];
  if (!Object.hasOwn(MESSAGES, code)) return;
  language = /** @type {Language} */ (code);
  words = MESSAGES[language];
  document.documentElement.lang = language;
}

/** @param {string} template @param {Record<string, string>} values */
function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** @param {Plural} forms @param {number} count */
function plural(forms, count) {
  const form = forms[new Intl.PluralRules(language).select(count)] ?? forms.other;
  return fill(form, { count: formatNumber(count) });
}

/** @param {number} value @param {Intl.NumberFormatOptions} [options] */
function formatNumber(value, options) {
  return new Intl.NumberFormat(NUMBER_LOCALES[language], options).format(value);
}

/** @param {number} amount @param {string} currency */
function formatMoney(amount, currency) {
  return formatNumber(amount, {
    style: "currency",
    currency,
    currencyDisplay: NARROW_CURRENCIES.includes(currency) ? "narrowSymbol" : "symbol",
    trailingZeroDisplay: "stripIfInteger",
  });
}

/** @param {Budget | undefined} budget */
function formatBudget(budget) {
  if (budget?.max === undefined) return "";
  const max = formatMoney(budget.max, budget.currency);
  if (!budget.min) return fill(words.upTo, { max });
  return fill(words.between, { min: formatMoney(budget.min, budget.currency), max });
}
