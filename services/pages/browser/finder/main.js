// Puts the finder, or a row of similar gifts, where the script tag stands.

import { SHOP, STYLES } from "../built-in.js";
import { adoptStyles, element } from "../cards/dom.js";
import { language, useLanguage, words } from "../cards/language.js";
import { followLook } from "./look.js";
import { scriptTag, tagOptions } from "./script-tag.js";
import { startFinder } from "./search.js";
import { showSimilarRow } from "./similar-row.js";

const WHOLE_PAGE_STYLES =
  "body{margin:0;background:light-dark(#fff,#212121);font-family:system-ui,sans-serif}";

function mount() {
  const isWholePage = tagOptions.wholePage !== undefined;
  const asked = isWholePage ? new URLSearchParams(location.search).get("lang") : tagOptions.language;
  useLanguage(asked, document.documentElement.lang, SHOP.language);
  if (isWholePage) {
    adoptStyles(document, WHOLE_PAGE_STYLES);
    document.documentElement.lang = language;
    document.title = [words.finder, SHOP.name].filter(Boolean).join(" · ");
  }

  const host = document.createElement("gift-genius");
  const target = tagOptions.target ? document.querySelector(tagOptions.target) : undefined;
  if (target === null) return console.warn(`GiftGenius: nothing matches data-target="${tagOptions.target}"`);
  if (target || !document.body.contains(scriptTag)) (target ?? document.body).append(host);
  else scriptTag.after(host);
  const panel = element("div", { class: "gifts", lang: language });
  const shadow = host.attachShadow({ mode: "open" });
  adoptStyles(shadow, STYLES);
  shadow.append(panel);
  // Sites bind single keys, and from outside they cannot see that these go to a field.
  panel.addEventListener("keydown", (event) => event.key.length === 1 && event.stopPropagation());
  followLook(panel, host.parentElement ?? document.body);

  if (tagOptions.similarTo === undefined) startFinder(panel, isWholePage);
  else showSimilarRow(panel, tagOptions.similarTo);
}

// A target may come later in the page than the tag.
if (document.readyState === "loading" && (tagOptions.target || !document.body))
  addEventListener("DOMContentLoaded", mount);
else mount();
