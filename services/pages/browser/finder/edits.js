// Changes one thing about a search.

/** @param {View} view @param {Arguments} changes @returns {View} */
export function edited(view, changes) {
  return { ...view, arguments: { ...view.arguments, limit: undefined, ...changes }, seen: [] };
}

/** @param {View} view @param {string} list @param {string[]} values */
export function withoutValues(view, list, values) {
  const kept = view.arguments[list]?.filter((/** @type {string} */ own) => !values.includes(own));
  return edited(view, { [list]: kept });
}

/** @param {View} view @param {{relationship?: string, gender?: string, age?: number}} changes */
export function withRecipient(view, changes) {
  return edited(view, { recipient: { ...view.arguments.recipient, ...changes } });
}

/** A life stage stands for the old age, so it goes too. @param {View} view @param {number | undefined} age */
export function withAge(view, age) {
  const bare = withoutValues(withoutValues(view, "segments", view.lifeStages), "require", view.lifeStages);
  return withRecipient({ ...bare, lifeStages: [] }, { age });
}
