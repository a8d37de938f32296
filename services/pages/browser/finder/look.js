// Takes the shop's font and accent colour, and the site's light or dark.

import { SHOP } from "../built-in.js";
import { tagOptions } from "./script-tag.js";

/** Against the page, which leaves room for the tints that text also stands on. */
const ACCENT_CONTRAST = { light: 5.6, dark: 6.5 };
const DARK_SURFACE = [0.13, 0.13, 0.13];

/** Red, green and blue from 0 to 1, for any CSS colour. @param {HTMLElement} probe @param {string} colour */
function channelsOf(probe, colour) {
  probe.style.color = `color-mix(in srgb, ${colour}, ${colour})`;
  const channels = getComputedStyle(probe).color.match(/-?[\d.]+(e-\d+)?/g) ?? [];
  probe.style.color = "";
  return channels.slice(0, 3).map((channel) => Math.min(Math.max(Number(channel), 0), 1));
}

/** As WCAG defines it. @param {number[]} channels */
function luminance(channels) {
  const [red, green, blue] = channels.map((own) =>
    own <= 0.04045 ? own / 12.92 : ((own + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Moves a colour towards black or white until text in it can be read. @param {number[]} channels @param {boolean} isDark */
function readable(channels, isDark) {
  const contrast = () =>
    isDark
      ? (luminance(channels) + 0.05) / (luminance(DARK_SURFACE) + 0.05)
      : 1.05 / (luminance(channels) + 0.05);
  while (contrast() < ACCENT_CONTRAST[isDark ? "dark" : "light"]) {
    channels = channels.map((own) => own * 0.96 + (isDark ? 0.04 : 0));
  }
  return `color(srgb ${channels.join(" ")})`;
}

/** @param {HTMLElement} panel @param {Element} surroundings */
export function followLook(panel, surroundings) {
  const [accent, font] = [tagOptions.accent ?? SHOP.accent, tagOptions.font ?? SHOP.font];
  if (font) panel.style.fontFamily = font;
  const apply = () => {
    // A site's background may be a picture or on any ancestor, but light text means a dark one.
    const hasLightText = luminance(channelsOf(panel, getComputedStyle(surroundings).color)) > 0.4;
    const isDark = tagOptions.theme ? tagOptions.theme === "dark" : hasLightText;
    panel.style.colorScheme = isDark ? "dark" : "light";
    if (!accent || !CSS.supports("color", accent)) return;
    panel.style.setProperty("--accent", readable(channelsOf(panel, accent), isDark));
  };
  apply();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", apply);
  // Sites switch their theme by a class or an attribute on one of these.
  const observer = new MutationObserver(apply);
  for (const node of [document.documentElement, document.body]) observer.observe(node, { attributes: true });
}
