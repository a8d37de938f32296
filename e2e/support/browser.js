// Launches the system's Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const PHONE_WIDTH = 360;

export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on PATH");
  // With the widget's frame in a process of its own, a click just after a scroll or a resize can miss.
  return chromium.launch({ executablePath, args: ["--disable-site-isolation-trials"] });
}

/** A page that is closed with its test, and fails it on any uncaught error or CSP violation. */
export async function newPage(test, browser, options) {
  const page = await browser.newPage({ locale: "en-US", reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(15_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) problems.push(message.text());
  });
  test.after(async () => {
    await page.close();
    if (problems.length) throw new Error(problems.join("\n"));
  });
  return page;
}

/** Waits until the frame's pictures are in and its host has made it as tall as its content. */
export function settled(frame) {
  return frame.waitForFunction(
    () =>
      !document.querySelector(".picture.pending") &&
      [...document.images].every((image) => image.complete || image.loading === "lazy") &&
      Math.abs(innerHeight - document.body.getBoundingClientRect().height) <= 1,
  );
}

/** Checks that a state fits the screen and that axe finds nothing serious. With SCREENSHOTS set, it is saved. */
export async function inspect(page, state) {
  await page.mouse.move(0, 0);
  await page.waitForLoadState("networkidle");
  const [width, wanted] = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
  assert.ok(width <= wanted, `${state} scrolls sideways`);
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.ok(
    passes.some(({ id }) => id === "color-contrast"),
    "axe did not reach the page",
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${state}: ${id}: ${html}`)),
    [],
  );
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${state}.png`), fullPage: true });
}
