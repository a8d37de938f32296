// Tells the shopper what went wrong, and opens links, which the host may refuse.

/** @param {unknown} error @param {() => void} [retry] */
function failureNotice(error, retry) {
  const { code, retryable } = error instanceof ToolFailure ? error : new ToolFailure("UNKNOWN", false);
  /** @type {Record<string, string | undefined>} */
  const lines = words.errors;
  return noticeOf(
    element("p", {}, lines[code] ?? words.errors.UNKNOWN),
    retryable && retry && button({ class: "secondary" }, retry, words.retry),
  );
}

/** @param {Child[]} children */
function noticeOf(...children) {
  return element("div", { class: "notice", role: "alert", tabindex: "-1" }, icon("warning"), ...children);
}

/** @param {HTMLElement} notice */
function showNotice(notice) {
  clearNotice();
  stage.querySelector(".notice-slot")?.append(notice);
  moveFocus(notice.querySelector("button") ?? notice);
}

function clearNotice() {
  stage.querySelector(".notice-slot")?.replaceChildren();
}

/** Where a screen shows its notices. */
function noticeSlot() {
  return element("div", { class: "notice-slot" });
}

/** The first of the URLs that is HTTP(S). @param {(string | undefined)[]} urls */
function webUrl(...urls) {
  return urls.find((url) => /^https?:\/\//i.test(url ?? ""));
}

/** @param {string} url A result of `webUrl`. */
async function openLink(url) {
  const screen = stage.children[0];
  const reply = await askHost("ui/open-link", { url }, CONFIRMED_CALL_TIMEOUT_MS).catch(() => null);
  if ((reply && !reply.isError) || !screen.isConnected) return;
  showNotice(noticeOf(element("p", {}, words.linkNotOpened, element("span", { class: "url" }, url))));
}
