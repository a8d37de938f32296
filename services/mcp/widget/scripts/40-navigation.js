// Moves between screens, and shows waiting and failure on the way.

const stage = byId("stage");

/**
 * The screens behind the current one, kept whole so that going back needs no call.
 * @type {{screen: Element, focused: Element | null}[]}
 */
const trail = [];
/** The work in flight. Its outcome is dropped if the shopper has moved on. @type {object | null} */
let currentWork = null;

/** @param {Element} screen */
function showScreen(screen) {
  setWork(null);
  clearNotice();
  stage.replaceChildren(screen);
}

/** Shows a screen with no way back, and leaves focus in the conversation. @param {Element} screen */
function startAt(screen) {
  trail.length = 0;
  showScreen(screen);
}

/** @param {HTMLElement} screen @param {{backLabel?: string, focus?: Element | null}} [options] */
function advanceTo(screen, { backLabel = words.back, focus } = {}) {
  trail.push({ screen: stage.children[0], focused: document.activeElement });
  screen.prepend(button({ class: "back" }, goBack, icon("back"), backLabel));
  showScreen(screen);
  tellModel(screen);
  moveFocus(focus);
}

function goBack() {
  const previous = trail.pop();
  if (!previous) return;
  showScreen(previous.screen);
  tellModel(previous.screen);
  announce(stage.querySelector("h1")?.textContent ?? "");
  moveFocus(previous.focused);
}

/** Focuses the target or, if it is not on screen, the heading. @param {Element | null} [target] */
function moveFocus(target) {
  const node = target && stage.contains(target) ? target : stage.querySelector("h1");
  if (node instanceof HTMLElement) node.focus();
}

/** @param {object | null} work */
function setWork(work) {
  currentWork = work;
  stage.setAttribute("aria-busy", String(work !== null));
}

/**
 * Runs one call at a time. Buttons are ignored meanwhile, not disabled, which would lose the focus.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(loaded: T) => void} show
 */
async function attempt(load, show) {
  if (currentWork) return;
  const work = {};
  const opener = document.activeElement;
  setWork(work);
  clearNotice();
  announce(words.working);
  try {
    const loaded = await load();
    if (currentWork !== work) return;
    setWork(null);
    announce("");
    show(loaded);
  } catch (error) {
    if (currentWork !== work) return;
    setWork(null);
    announce("");
    const notice = failureNotice(error, () => {
      moveFocus(opener);
      attempt(load, show);
    });
    showNotice(notice);
  }
}
