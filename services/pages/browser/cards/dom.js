// Builds elements. Strings only ever become text nodes, so a feed's text can never be markup.

const ICON_PATHS = {
  back: "M19 12H5m6-6-6 6 6 6",
  cheaper: "M3 7l6.5 6.5 4-4L21 17m0-5v5h-5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  dismiss: "M6 6l12 12M18 6 6 18",
  gift: "M4 8h16v4H4zm1.5 4v8h13v-8M12 8v12m0-12C11 3 7 3 7 5.5 7 8 10 8 12 8c2 0 5 0 5-2.5C17 3 13 3 12 8",
  idea: "M9.5 18h5m-4 3h3M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  more: "M12 5v14M5 12h14",
  out: "M7 17 17 7M9 7h8v8",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zm5 12 5 5",
  similar: "M11 5l2 6 6 2-6 2-2 6-2-6-6-2 6-2zm8-2v4m-2-2h4",
  truck:
    "M5 17H2V6h12v11H9m5-8h4l4 4v4h-2m-4 0h-2M7 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4zm11 0a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  warning: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 5v5m0 3v.1",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => unknown} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** @param {keyof typeof ICON_PATHS} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICON_PATHS[name]);
  return svg;
}

/** Text for screen readers alone. @param {string} text */
export function unseen(text) {
  return element("span", { class: "unseen" }, text);
}

/** The heading of a screen, from which reading goes on. @param {string} text */
export function heading(text) {
  return element("h2", { class: "heading", tabindex: "-1" }, text);
}

/** Unlike a style element, this needs no leave from a content security policy. */
export function adoptStyles(/** @type {Document | ShadowRoot} */ root, /** @type {string} */ css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

/** The first of the URLs that is HTTP(S). @param {(string | undefined)[]} urls */
export function webUrl(...urls) {
  return urls.find((url) => /^https?:\/\//i.test(url ?? ""));
}
