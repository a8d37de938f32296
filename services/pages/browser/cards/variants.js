// Picks a variant, with a row of choices for each option (size, colour).

import { element, unseen } from "./dom.js";
import { words } from "./language.js";

/** @typedef {{variant: Variant, values: Map<string, string>}} Combination */

/** @param {Variant} variant @returns {Map<string, string>} */
function parseOptions({ options = "" }) {
  const pairs = options.split(";").map((pair) => pair.match(/^\s*([^:]+?)\s*:\s*(.+?)\s*$/));
  return new Map(pairs.flatMap((pair) => (pair ? [[pair[1], pair[2]]] : [])));
}

/** @param {Variant[]} variants @returns {Combination[]} */
function combinationsOf(variants) {
  const parsed = variants.map((variant) => ({ variant, values: parseOptions(variant) }));
  const names = new Set(parsed.map(({ values }) => JSON.stringify([...values.keys()])));
  const distinct = new Set(parsed.map(({ values }) => JSON.stringify([...values.values()])));
  if (names.size === 1 && parsed[0].values.size > 0 && distinct.size === variants.length) return parsed;

  // The options do not tell the variants apart, so list them whole.
  return variants.map((variant, place) => {
    const isUnique = variants.filter(({ title }) => title === variant.title).length === 1;
    const label = isUnique && variant.title ? variant.title : `${variant.title} (${place + 1})`;
    return { variant, values: new Map([[words.option, label]]) };
  });
}

/**
 * @param {Variant[]} variants
 * @param {Variant | undefined} initial Without one, the shopper has to choose in every row.
 * @param {(variant: Variant) => void} onPick
 */
export function variantPicker(variants, initial, onPick) {
  const combinations = combinationsOf(variants);
  const names = [...combinations[0].values.keys()];
  /** @type {Map<string, string>} */
  let picked = combinations.find(({ variant }) => variant === initial)?.values ?? new Map();
  /** @type {{name: string, input: HTMLInputElement}[]} */
  const radios = [];

  const markCurrent = () => {
    for (const { name, input } of radios) input.checked = picked.get(name) === input.value;
  };
  /** @param {Combination} other */
  const likeness = (other) => [...other.values].filter(([name, value]) => picked.get(name) === value).length;

  /** @param {string} name @param {string} value */
  const choice = (name, value) => {
    const inStock = combinations.filter(
      ({ variant, values }) => variant.inStock && values.get(name) === value,
    );
    const input = element("input", { type: "radio", name, value });
    input.disabled = inStock.length === 0;
    input.addEventListener("change", () => {
      // Not every combination exists, so other options change as little as they must.
      const nearest = inStock.reduce((best, next) => (likeness(next) > likeness(best) ? next : best));
      const wasWhole = picked.size === names.length;
      picked = new Map(
        [...nearest.values].filter(([row, held]) => wasWhole || row === name || picked.get(row) === held),
      );
      markCurrent();
      if (picked.size === names.length) onPick(nearest.variant);
    });
    radios.push({ name, input });
    const label = element("span", {}, value, input.disabled && unseen(` (${words.soldOut})`));
    return element("label", { class: "choice" }, input, label);
  };

  const rows = names.map((name) => {
    const offered = new Set(combinations.map(({ values }) => values.get(name) ?? ""));
    const choices = [...offered].map((value) => choice(name, value));
    return element("fieldset", {}, element("legend", {}, name), ...choices);
  });
  markCurrent();
  return element("div", { class: "options" }, ...rows);
}
