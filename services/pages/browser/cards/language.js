// Puts messages, numbers, money and dates into the shopper's language.

import { WORDS } from "../built-in.js";

// Chromium ships without Azerbaijani number data. German writes numbers and prices the same way.
/** @type {Record<string, string | undefined>} */
const NUMBER_LOCALES = { az: "de" };
// Other narrow symbols are ambiguous: "$" could be any dollar.
const NARROW_CURRENCIES = ["UAH", "AZN"];

export let language = "en";
export let words = WORDS.en;

/** Switches to the language of the first locale that the pages have. @param {unknown[]} locales */
export function useLanguage(...locales) {
  const codes = locales.map((locale) => String(locale).toLowerCase().split(/[-_]/)[0]);
  language = codes.find((code) => Object.hasOwn(WORDS, code)) ?? language;
  words = WORDS[language];
}

/** @param {string} template @param {Record<string, string>} values */
export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** @param {Plural} forms @param {number} count */
export function plural(forms, count) {
  const form = forms[new Intl.PluralRules(language).select(count)] ?? forms.other;
  return fill(form, { count: formatNumber(count) });
}

/** @param {number} value @param {Intl.NumberFormatOptions} [options] */
export function formatNumber(value, options) {
  return new Intl.NumberFormat(NUMBER_LOCALES[language] ?? language, options).format(value);
}

/** @param {number} amount @param {string} currency */
export function formatMoney(amount, currency) {
  return formatNumber(amount, {
    style: "currency",
    currency,
    currencyDisplay: NARROW_CURRENCIES.includes(currency) ? "narrowSymbol" : "symbol",
    trailingZeroDisplay: "stripIfInteger",
  });
}

/** @param {Budget | undefined} budget */
export function formatBudget(budget) {
  if (budget?.max === undefined) return "";
  const max = formatMoney(budget.max, budget.currency);
  if (!budget.min) return fill(words.upTo, { max });
  return fill(words.between, { min: formatMoney(budget.min, budget.currency), max });
}

/** By our own names of months, since browsers lack some languages' and fall back on English. @param {string} day */
export function formatDay(day) {
  const [, month, date] = day.split("-").map(Number);
  return fill(words.date, { day: String(date), month: words.months.split(" ")[month - 1] });
}

/** A table's entry, if it is the table's own. @param {Record<string, string> | undefined} table @param {string} key */
export function entryOf(table, key) {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Its code, in a browser that would name it in English. @param {string} code */
export function countryName(code) {
  /** @param {string} locale @param {string} region */
  const named = (locale, region) => new Intl.DisplayNames(locale, { type: "region" }).of(region) ?? region;
  return language === "en" || named(language, "DE") !== named("en", "DE") ? named(language, code) : code;
}
