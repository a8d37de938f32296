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

describe("the demo", () => {
  let server, browser;
  before(async () => {
    server = await startServer(["demo"]);
    browser = await launchBrowser();
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  it("shows the finder, and says that a product's page is no cart", async (t) => {
    const page = await newPage(t, browser, { viewport: { width: 1160, height: 800 } });
    await page.goto(server.url);
    await page
      .getByLabel("Who is the gift for?")
      .fill("My brother, 28, loves football and board games, under $50");
    await page.getByRole("button", { name: "Find gifts" }).click();
    await page.locator(".card").first().waitFor();
    await page.waitForLoadState("networkidle");
    assert.match((await page.locator(".title").allTextContents()).join(), /football|soccer/i);
    assert.equal(await page.locator(".missing").count(), 0, "every sample gift has a picture");
    await screenshot(page, "demo");

    const category = page.getByRole("group", { name: "Narrow by category" }).getByRole("button").first();
    const name = await category.textContent();
    await category.click();
    await page.getByRole("button", { name: `Remove: Only ${name}` }).waitFor();

    await page.getByRole("button", { name: "Buy" }).first().click();
    await page.getByRole("button", { name: "Continue to checkout" }).click();
    await page.getByRole("heading", { name: "Finish your order in the shop" }).waitFor();
    await page.getByRole("alert").getByText("https://shop.example.com/p/").waitFor();
    await screenshot(page, "demo-link");
  });

  it("hosts the cards as an assistant would, in each language", async (t) => {
    const page = await newPage(t, browser, { viewport: { width: 900, height: 800 } });
    const submit = () => page.locator("#form button").click();
    await page.goto(`${server.url}/assistant`);
    await page.getByLabel("Who is it for?").fill("My brother loves football");
    const widget = await widgetAfter(page, submit);
    await screenshot(page, "assistant");
    await widget.getByRole("button", { name: "Buy" }).first().click();
    await page.locator("body.fullscreen").waitFor();
    await widget.getByRole("button", { name: "Continue to checkout" }).click();
    await page.getByRole("dialog").getByText("https://shop.example.com/p/").waitFor();

    await page.setViewportSize({ width: PHONE_WIDTH, height: 800 });
    await page.emulateMedia({ colorScheme: "dark" });
    for (const language of ["uk", "az", "de", "fr", "es", "pl"]) {
      await page.goto(`${server.url}/assistant?lang=${language}`);
      await (
        await widgetAfter(page, submit)
      )
        .locator(`html[lang="${language}"][data-theme="dark"]`)
        .waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE_WIDTH);
      await screenshot(page, `assistant-${language}-phone-dark`);
    }
  });
});
