// Tells the shop which gift of a list was opened. Nothing waits for it, and nothing depends on it.

/** Gives each item its list's id. @param {any} answer @param {unknown} id */
export function withAnswerId(answer, id) {
  if (typeof id === "string") for (const item of answer.items ?? []) item.answerId ??= id;
  return answer;
}

/** @type {WeakSet<Item>} */
const counted = new WeakSet();

/** @param {Item} item @param {(call: Call) => Promise<unknown>} call */
export function countClick(item, call) {
  if (!item.answerId || counted.has(item)) return;
  counted.add(item);
  call({ tool: "record_click", arguments: { answerId: item.answerId, giftId: item.id } }).catch(() => {});
}
