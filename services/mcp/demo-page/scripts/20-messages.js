// The page's words and examples.

const ENGLISH = {
  heading: "Find a gift they’ll love",
  lead: "Describe someone in your own words. These are the same cards that shoppers see in ChatGPT.",
  who: "Who is it for?",
  placeholder: "My sister, 28, loves yoga and coffee",
  budget: "Budget, up to",
  currency: "Currency",
  language: "Language",
  submit: "Find gifts",
  examples: "Try:",
  calls: "Tool calls behind this answer",
  results: "Gift ideas",
  sampleLink: "This shop is made up, so there is no site to visit. A real shopper would now go to:",
  close: "Close",
  failed: "The search failed. Is the demo still running?",
};

/** @type {Record<string, typeof ENGLISH>} */
const MESSAGES = {
  en: ENGLISH,
  uk: {
    heading: "Знайдіть подарунок, що потішить",
    lead: "Опишіть людину своїми словами. Ці самі картки покупці бачать у ChatGPT.",
    who: "Для кого подарунок?",
    placeholder: "Сестра, 28 років, любить йогу та каву",
    budget: "Бюджет, до",
    currency: "Валюта",
    language: "Мова",
    submit: "Знайти",
    examples: "Спробуйте:",
    calls: "Виклики інструментів для цієї відповіді",
    results: "Ідеї подарунків",
    sampleLink: "Цей магазин вигаданий, тож сайту в нього немає. Справжній покупець перейшов би сюди:",
    close: "Закрити",
    failed: "Пошук не вдався. Чи демо ще працює?",
  },
  az: {
    heading: "Sevindirəcək hədiyyəni tapın",
    lead: "İnsanı öz sözlərinizlə təsvir edin. Alıcılar ChatGPT-də eyni kartları görürlər.",
    who: "Hədiyyə kimin üçündür?",
    placeholder: "Bacım, 28 yaş, yoqa və qəhvəni sevir",
    budget: "Büdcə, ən çox",
    currency: "Valyuta",
    language: "Dil",
    submit: "Hədiyyə tap",
    examples: "Sınayın:",
    calls: "Bu cavab üçün alət çağırışları",
    results: "Hədiyyə ideyaları",
    sampleLink: "Bu, nümunə mağazadır və saytı yoxdur. Əsl alıcı bu ünvana keçərdi:",
    close: "Bağla",
    failed: "Axtarış alınmadı. Demo hələ işləyir?",
  },
};

/**
 * An example's own budget is used where the shop has its currency.
 * @type {{language: string, text: string, budget?: {max: number, currency: string}}[]}
 */
const EXAMPLES = [
  { language: "en", text: "My brother loves football and board games" },
  { language: "en", text: "A 5-year-old who is into dinosaurs" },
  { language: "uk", text: "Мама любить каву та садівництво", budget: { max: 2000, currency: "UAH" } },
  { language: "az", text: "Atam çay və şahmatı sevir", budget: { max: 100, currency: "AZN" } },
];
