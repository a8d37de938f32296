import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { PHONE_WIDTH, launchBrowser, newPage, settled } from "../support/browser.js";
import { startServer } from "../support/server.js";

/** Does something that starts a search, and returns the widget's new frame. */
async function widgetAfter(page, action) {
  const [frame] = await Promise.all([page.waitForEvent("frameattached"), action()]);
  await frame.locator(".card").first().waitFor();
  await settled(frame);
  return frame;
}

async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  // Chromium does not paint the part of a sandboxed frame that is out of view.
  const height = await page.evaluate(() => document.body.offsetHeight);
  await page.setViewportSize({ ...page.viewportSize(), height });
  await page.evaluate(() => scrollTo(0, 0));
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

describe("the demo page", () => {
  let server, browser;
  before(async () => {
    server = await startServer(["demo"]);
    browser = await launchBrowser();
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  it("turns a description into cards, and forwards their calls and links", async (t) => {
    const page = await newPage(t, browser, { viewport: { width: 1160, height: 800 } });
    await page.goto(server.url);
    await screenshot(page, "demo-start");
    await page.getByLabel("Who is it for?").fill("My brother loves football and board games");
    await page.getByLabel("Budget").fill("50");
    let widget = await widgetAfter(page, () => page.getByRole("button", { name: "Find gifts" }).click());
    assert.match((await widget.locator(".title").allTextContents()).join(), /football|soccer/i);
    assert.equal(await widget.locator(".missing").count(), 0, "every sample gift has a picture");
    await screenshot(page, "demo");

    const category = widget.getByRole("group", { name: "Narrow by category" }).getByRole("button").first();
    const name = await category.textContent();
    await category.click();
    await widget.getByRole("heading", { name: `Gift ideas · ${name}` }).waitFor();
    assert.ok((await page.locator("#call-log").textContent()).includes(`"require":["${name}"]`));

    await widget.getByRole("button", { name: "More like this" }).first().click();
    await widget.getByRole("heading", { name: /^More like/ }).waitFor();

    await widget.getByRole("button", { name: "Buy" }).first().click();
    await widget.getByRole("button", { name: "Continue to checkout" }).click();
    await page.getByRole("dialog").getByText("https://shop.example.com/p/").waitFor();
    await screenshot(page, "demo-link");
    await page.getByRole("button", { name: "Close" }).click();

    await page.setViewportSize({ width: PHONE_WIDTH, height: 800 });
    await page.emulateMedia({ colorScheme: "dark" });
    for (const language of ["uk", "az"]) {
      widget = await widgetAfter(page, () => page.locator(`#examples [lang="${language}"]`).click());
      await widget.locator(`html[lang="${language}"][data-theme="dark"]`).waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE_WIDTH);
      await screenshot(page, `demo-${language}-phone-dark`);
    }
  });
});
