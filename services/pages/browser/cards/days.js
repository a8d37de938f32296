// Converts between days from today and dates, written as YYYY-MM-DD.

const DAY_MS = 86_400_000;

function todayMs() {
  const now = new Date();
  return Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
}

/** @param {number} days */
export function dayAfter(days) {
  return new Date(todayMs() + days * DAY_MS).toISOString().slice(0, 10);
}

/** NaN for what is no date. @param {string} day */
export function daysUntil(day) {
  return Math.round((Date.parse(day) - todayMs()) / DAY_MS);
}
