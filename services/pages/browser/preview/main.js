// Plays the model's part: reads the description, asks for gifts and shows the widget.

import { STYLES, WORDS } from "../built-in.js";
import { adoptStyles, button, element } from "../cards/dom.js";
import { language, useLanguage, words } from "../cards/language.js";
import { hostWidget, setDisplayMode } from "./host.js";
import { askServer, fetchWidget } from "./mcp.js";

useLanguage(new URLSearchParams(location.search).get("lang"), navigator.language);

const description = element("input", { id: "description", maxlength: "4000", placeholder: words.example });
const remark = element("p", { id: "remark", role: "status" });
const holder = element("div", { id: "widget" });
const callLog = element("pre", {});
const sampleUrl = element("pre", {});
const closeDialog = element("form", { method: "dialog" }, element("button", { type: "submit" }, words.close));
const dialog = element(
  "dialog",
  { "aria-label": words.sampleLink },
  element("p", {}, words.sampleLink),
  sampleUrl,
  closeDialog,
);
let latestSearch = 0;

/** The sample shop's links lead nowhere, so they are shown instead. @param {URL} url */
function visit(url) {
  if (!url.hostname.endsWith(".example.com")) return void window.open(url, "_blank", "noopener,noreferrer");
  sampleUrl.textContent = url.href;
  dialog.showModal();
}

/** @param {{name: string, arguments: object}} call */
function callTool(call) {
  callLog.append(`${call.name} ${JSON.stringify(call.arguments)}\n`);
  return askServer("tools/call", call);
}

/** A model would ask for one. This takes one that most of the shop's gifts fit. */
async function usualBudget() {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
  const { budgets, currency } = await (await fetch("/v1/list_choices", request)).json();
  return { max: budgets.at(-1), currency };
}

/** @param {string} text */
async function search(text) {
  const thisSearch = ++latestSearch;
  remark.textContent = callLog.textContent = "";
  try {
    const profile = await callTool({
      name: "profile_to_segments",
      arguments: { description: text, locale: language },
    });
    if (profile.isError) throw new Error();
    const {
      segments,
      avoid,
      recipient,
      occasion = "unspecified",
      budget,
      question,
    } = profile.structuredContent;
    const input = {
      segments,
      avoid,
      recipient,
      occasion,
      budget: budget ?? (await usualBudget()),
      locale: language,
    };
    const [resource, result] = await Promise.all([
      fetchWidget("recommend_gifts"),
      callTool({ name: "recommend_gifts", arguments: input }),
    ]);
    if (thisSearch !== latestSearch) return;
    const frame = hostWidget(resource, { input, result, callTool, visit });
    frame.title = words.results;
    holder.replaceChildren(
      button({ class: "close" }, () => setDisplayMode("inline"), words.close),
      frame,
    );
    remark.textContent = question ?? "";
    // On a phone the form fills the screen.
    frame.scrollIntoView({ block: "nearest" });
  } catch {
    if (thisSearch !== latestSearch) return;
    holder.replaceChildren();
    remark.textContent = words.failed;
  }
}

const languages = Object.entries(WORDS).map(([code, { name }]) =>
  element("a", { href: `?lang=${code}`, lang: code }, name),
);
const form = element(
  "form",
  { id: "form" },
  element("div", {}, element("label", { for: "description" }, words.who), description),
  element("button", { type: "submit" }, words.submit),
);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search(description.value.trim() || words.example);
});

adoptStyles(document, STYLES);
document.documentElement.lang = language;
document.title = words.heading;
document.body.append(
  element(
    "header",
    {},
    element("h1", {}, words.heading),
    element("p", {}, words.lead),
    element("nav", { "aria-label": words.language }, ...languages),
  ),
  element(
    "main",
    {},
    form,
    remark,
    holder,
    element("details", {}, element("summary", {}, words.calls), callLog),
    dialog,
  ),
);
