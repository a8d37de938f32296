import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { COFFEE, useShop } from "../support/host.js";

const GRINDER = "Hand Coffee Grinder";
const EXPANDABLE = { displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };

describe("the cards inline", () => {
  const open = useShop({ takesOrders: true });
  const modeRequests = (host) => host.page.evaluate(() => window.modeRequests ?? []);

  it("are one low row with two actions each, and give more ideas", async (t) => {
    const host = await open(t, { ...COFFEE, limit: 4 }, EXPANDABLE);
    await host.inspect("inline");
    assert.deepEqual(await host.card(GRINDER).getByRole("button").allTextContents(), [GRINDER, "Buy"]);
    assert.ok((await host.widget.evaluate(() => innerHeight)) < 560);
    await host.click("More ideas");
    assert.equal(new Set(await host.titles()).size, 7);
    assert.deepEqual(await modeRequests(host), []);
  });

  it("open details and refinements in fullscreen, and are a list again when it closes", async (t) => {
    const host = await open(t, COFFEE, EXPANDABLE);
    await host.click("Buy", GRINDER);
    await host.widget.locator('[data-mode="fullscreen"]').waitFor();
    assert.equal(await host.widget.getByRole("button", { name: /^Picture/ }).count(), 15);
    await host.bridge("sendHostContextChange", { displayMode: "inline" });
    await host.click("Refine");
    await host.click("Not this", GRINDER);
    assert.deepEqual(await modeRequests(host), ["fullscreen", "fullscreen"]);
  });

  it("offer refinements in the details, where the host has no fullscreen", async (t) => {
    const host = await open(t, COFFEE, {});
    assert.equal(await host.button("Refine").count(), 0);
    await host.click(GRINDER);
    await host.click("Cheaper");
    assert.equal(await host.heading(), `Cheaper than “${GRINDER}”`);
    assert.deepEqual(await modeRequests(host), []);
  });
});
