// Connects to the host, follows its look and shows the answer that the model asked for.

/** The model's own call, needed only to retry it: a failure carries no view. @type {Call | undefined} */
let firstCall;
let isWaiting = true;

/** @param {HostContext} context Only the parts that changed. */
function applyHostContext({ theme, locale, styles }) {
  const root = document.documentElement;
  if (theme) root.dataset.theme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    if (name.startsWith("--")) root.style.setProperty(name, value ?? "");
  }
  // An answer names its own language, which must go on matching its reasons.
  if (isWaiting && locale) showWaiting(firstCall?.arguments.locale || locale);
}

/** @param {unknown} locale */
function showWaiting(locale) {
  isWaiting = true;
  useLanguage(locale);
  startAt(loadingScreen());
  announce(words.loading);
}

/** @param {Listing} listing */
function showFirstListing(listing) {
  isWaiting = false;
  useLanguage(listing.view.language);
  startAt(listScreen(listing));
  announce(outcomeOf(listing));
}

/** @param {HTMLElement} notice */
function showFirstNotice(notice) {
  isWaiting = false;
  startAt(noticeScreen(notice));
  announce("");
}

/** @param {Call} call */
function retryFirstCall(call) {
  attempt(
    () => loadListing(call),
    (listing) => {
      showFirstListing(listing);
      tellModel(stage.children[0]);
      moveFocus();
    },
  );
}

function reportSize() {
  const { width, height } = document.body.getBoundingClientRect();
  notifyHost("size-changed", { width: Math.ceil(width), height: Math.ceil(height) });
}

async function connect() {
  showWaiting(navigator.language);
  try {
    const { hostContext, hostCapabilities } = await askHost("ui/initialize", {
      appInfo: { name: "GiftGenius", version: "1" },
      appCapabilities: {},
      protocolVersion: "2026-01-26",
    });
    useHostCapabilities(hostCapabilities);
    applyHostContext(hostContext ?? {});
    notifyHost("initialized");
    new ResizeObserver(reportSize).observe(document.body);
  } catch {
    showFirstNotice(failureNotice(new ToolFailure("SERVICE_UNAVAILABLE", true), connect));
  }
}

onHostNotification("host-context-changed", applyHostContext);

onHostNotification("tool-input", ({ arguments: args = {} }) => {
  firstCall = { tool: args.giftId ? "similar_gifts" : "recommend_gifts", arguments: args };
  if (isWaiting) showWaiting(args.locale);
});

onHostNotification("tool-result", (result) => {
  try {
    showFirstListing(readListing(result));
  } catch (error) {
    const call = firstCall;
    showFirstNotice(failureNotice(error, call && (() => retryFirstCall(call))));
  }
});

onHostNotification("tool-cancelled", () => {
  if (isWaiting) showFirstNotice(noticeOf(element("p", {}, words.cancelled)));
});

connect();
