// The finder's questions: in turn as a quiz, or one alone to correct a search.

import { element, heading } from "../cards/dom.js";
import { loadListing } from "../cards/follow-ups.js";
import { fill, words } from "../cards/language.js";
import { followUp } from "../cards/list.js";
import { advanceTo, attempt } from "../cards/navigation.js";
import { noticeSlot } from "../cards/notices.js";
import { places } from "../cards/stage.js";
import { callApi, likelyCountry } from "./api.js";
import { QUESTIONS } from "./questions.js";

const QUIZ_STEPS = ["who", "age", "interests", "budget"];

/** @returns {View} */
export function blankView() {
  return { tool: "recommend_gifts", arguments: { country: likelyCountry() }, lifeStages: [], seen: [] };
}

/** By their arguments, so that steps with the same choices need one call. @type {Map<string, Promise<Choices>>} */
const askedChoices = new Map();

/** @param {View} view @param {string} step @returns {Promise<Choices>} */
export function loadChoices({ arguments: { recipient, segments } }, step) {
  const args = { recipient, segments: step === "budget" ? segments : [] };
  const key = JSON.stringify(args);
  const choices = askedChoices.get(key) ?? callApi({ tool: "list_choices", arguments: args });
  askedChoices.set(key, choices);
  choices.catch(() => askedChoices.delete(key));
  return choices;
}

/** @param {View} view @param {string} step @param {boolean} isQuiz */
export function askQuestion(view, step, isQuiz) {
  attempt(
    () => loadChoices(view, step),
    (choices) => {
      if (isQuiz && step === "interests" && choices.segments.length === 0)
        askQuestion(view, "budget", isQuiz);
      else advanceTo(questionScreen(view, step, isQuiz, choices));
    },
  );
}

/** @param {View} view @param {string} step @param {boolean} isQuiz @param {Choices} choices */
export function questionScreen(view, step, isQuiz, choices, title = QUESTIONS.get(step)?.title() ?? "") {
  const number = QUIZ_STEPS.indexOf(step === "child" ? "age" : step) + 1;
  /** @type {import("./questions.js").Answer} */
  const answer = (answered, next = isQuiz ? QUIZ_STEPS[number] : undefined) => {
    if (next) askQuestion(answered, next, isQuiz);
    else followUp(() => loadListing(answered));
  };
  const progress = fill(words.step, { number: String(number), count: String(QUIZ_STEPS.length) });
  const header = element("header", {}, heading(title), isQuiz && element("p", {}, progress));
  const answers = QUESTIONS.get(step)?.ask(view, choices, answer) ?? [];
  const screen = element("section", { class: "question" }, header, noticeSlot(), ...answers);
  places.set(screen, { view, step, isQuiz });
  return screen;
}
