// Fetches a gift, and compares it with what the shopper saw and asked for.

import { dayAfter } from "./days.js";
import { fill, formatDay, formatMoney, words } from "./language.js";
import { costsTheSame } from "./product.js";
import { surface } from "./surface.js";

/** @param {string} giftId @param {View} view @returns {Promise<Gift>} */
export async function loadGift(giftId, view) {
  /** @param {number} [firstVariant] @returns {Promise<Gift>} */
  const page = async (firstVariant) => {
    const { locale, country } = view.arguments;
    return (await surface.call({ tool: "get_gift", arguments: { giftId, locale, country, firstVariant } }))
      .gift;
  };
  const gift = await page();
  while (gift.nextVariant) {
    const { variants, nextVariant } = await page(gift.nextVariant);
    gift.variants.push(...variants);
    gift.nextVariant = nextVariant;
  }
  await surface.completeGallery?.(gift);
  return gift;
}

/**
 * Finds the variant that the shopper saw, if it can still be had, and says what has changed about it.
 * @param {Gift} gift
 * @param {Priced & {variantId?: string}} seen With no `variantId` if the gift had only one.
 * @returns {{variant?: Variant, change?: string}}
 */
export function sinceSeen({ variants }, seen) {
  const variant = variants.find(({ id }) => (seen.variantId ? id === seen.variantId : variants.length === 1));
  if (!variants.some(({ inStock }) => inStock)) return { change: words.soldOut };
  if (!variant?.inStock) {
    const loss = variant ? fill(words.variantSoldOut, { title: variant.title }) : words.variantGone;
    return { change: seen.variantId ? `${loss} ${words.chooseOption}` : words.chooseOption };
  }
  if (costsTheSame(variant, seen)) return { variant };
  const [before, now] = [seen, variant].map(({ price, currency }) => formatMoney(price, currency));
  return { variant, change: fill(words.priceChanged, { before, now }) };
}

/** What speaks against a variant for this request. @param {Variant} variant @param {Item} item @param {View} view */
export function drawbacks({ price, currency, maxDays }, item, { arguments: { budget, arriveWithinDays } }) {
  const found = [];
  if (budget?.max !== undefined) {
    const rate = currency === budget.currency ? 1 : (item.budgetPrice ?? NaN) / item.price;
    // The card's own price is known to fit, however it was rounded.
    const isOver = price * rate > budget.max && (price > item.price || currency === budget.currency);
    if (isOver) found.push(fill(words.overBudget, { max: formatMoney(budget.max, budget.currency) }));
  }
  if (maxDays !== undefined && maxDays > (arriveWithinDays ?? Infinity)) {
    found.push(fill(words.tooLate, { date: formatDay(dayAfter(maxDays)) }));
  }
  return found;
}
