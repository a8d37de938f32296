import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { COFFEE, failure, useShop } from "../support/host.js";
import { MARKUP_TITLE, SHOP_URL, WORDY } from "../support/shop.js";

const GRINDER = "Hand Coffee Grinder";
const POUR_OVER = "Pour-Over Coffee Set";

describe("browsing a shop that takes no orders", () => {
  const open = useShop({ takesOrders: false });

  it("waits, then shows cards with pictures, prices, reasons and advice", async (t) => {
    const host = await open(t, null);
    assert.ok(Buffer.byteLength(host.resource.text) < 100_000);
    assert.equal(await host.heading(), "Looking for gifts…");
    await host.inspect("loading");

    const result = await host.callServer("recommend_gifts", COFFEE);
    const { items, meta } = result.structuredContent;
    await host.recommend(COFFEE, result);
    assert.deepEqual(
      await host.titles(),
      items.map((item) => item.title),
    );
    assert.deepEqual(
      await host.widget.locator(".reason").allTextContents(),
      items.map((item) => item.reason),
    );
    assert.equal(await host.widget.locator(".advice").textContent(), meta.advice);
    assert.equal(await host.card(GRINDER).locator(".price").textContent(), "$39 Was $48");
    assert.equal(await host.card(POUR_OVER).locator(".price").textContent(), "$34.50");
    assert.ok(
      await host
        .card(GRINDER)
        .locator("img")
        .evaluate((image) => image.naturalWidth),
    );
    await host.card("Single-Origin Coffee Beans").getByText("No picture").waitFor();
    await host.card("Stovetop Espresso Coffee Maker").getByText("No picture").waitFor();
    await host.inspect("cards");
  });

  it("draws the cards without _meta, then asks for their pictures", async (t) => {
    const host = await open(t, null);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    host.interceptPictures = (forward) => released.then(forward);
    const { structuredContent } = await host.callServer("recommend_gifts", COFFEE);
    await host.bridge("sendToolResult", { content: [], structuredContent });
    await host.button(GRINDER).focus();
    assert.equal(await host.widget.locator("img").count(), 0);

    release();
    await host.idle();
    assert.deepEqual(host.pictureCalls, [{ giftIds: structuredContent.items.map(({ id }) => id) }]);
    assert.match(await host.card(GRINDER).locator("img").getAttribute("src"), /beans\.svg$/);
    await host.widget.locator("header").getByText("Example Gifts").waitFor();
    assert.equal(await host.focusedText(), GRINDER);
  });

  it("keeps the cards and their links when the host cannot call tools", async (t) => {
    const host = await open(t, null);
    host.interceptPictures = () => Promise.reject(new Error("not supported"));
    await host.recommend(COFFEE);
    await host.card(GRINDER).getByText("No picture").waitFor();
    assert.equal(await host.widget.getByRole("alert").count(), 0);
    await host.card(GRINDER).getByRole("link", { name: "Buy" }).click();
    assert.equal((await host.nextLink()).href, `${SHOP_URL}/p/101`);
  });

  it("follows up from the answer's text alone, and a child stays a child", async (t) => {
    const host = await open(t, null);
    const args = { ...COFFEE, segments: ["dinosaurs", "toddler"], locale: "uk-UA" };
    const { content } = await host.callServer("recommend_gifts", args);
    await host.show({ content });
    await host.click("Не це", "Wooden Dinosaur Puzzle");
    assert.deepEqual(await host.titles(), ["Dinosaur Figure Set"]);
    await host.click("Не це", "Dinosaur Figure Set");
    assert.deepEqual(host.lastCall.arguments, { ...args, locale: "uk", excludeIds: ["202", "201"] });
    assert.deepEqual(await host.titles(), []);
  });

  it("follows up a model's sloppy call as the server understood it", async (t) => {
    const budget = JSON.stringify(COFFEE.budget);
    const sloppy = { segments: "dinosaurs", budget, age: "3", exclude_ids: "[101]", limit: "4" };
    const host = await open(t, { ...sloppy, locale: null });
    await host.click("Not this", "Wooden Dinosaur Puzzle");
    await host.click("Not this", "Dinosaur Figure Set");
    assert.deepEqual(host.lastCall.arguments, {
      segments: ["dinosaurs"],
      budget: COFFEE.budget,
      occasion: "unspecified",
      recipient: { age: 3 },
      excludeIds: ["101", "202", "201"],
      limit: 4,
      locale: "en",
    });
  });

  it("dismisses a similar gift before and after the host tells of the call", async (t) => {
    const host = await open(t, null);
    const args = { giftId: "101", cheaper: true, limit: 3 };
    await host.show(await host.callServer("similar_gifts", args));
    assert.equal(await host.heading(), "Similar gifts");
    const [first, ...rest] = await host.titles();
    await host.click("Not this", first);
    assert.deepEqual(await host.titles(), rest);
    assert.deepEqual(host.calls, []);

    await host.click("Undo");
    await host.bridge("sendToolInput", { arguments: args });
    await host.click("Not this", first);
    const { excludeIds, ...sent } = host.lastCall.arguments;
    assert.deepEqual(sent, { ...args, limit: 1, locale: "en" });
    assert.equal(excludeIds.length, 3);
    assert.deepEqual((await host.titles()).slice(1), rest);
  });

  it("keeps a title that looks like markup as text", async (t) => {
    const host = await open(t);
    await host.click(MARKUP_TITLE);
    assert.equal(await host.heading(), MARKUP_TITLE);
    assert.equal(await host.widget.locator("limited").count(), 0);
  });

  it("fits a long title, and folds a long description", async (t) => {
    const host = await open(t, { ...COFFEE, segments: ["yoga"], budget: { max: 2000, currency: "USD" } });
    await host.inspect("card-wordy");
    await host.click(WORDY.title);
    const description = host.widget.locator(".description p");
    assert.match(await description.textContent(), /^The closed-cell.{100,240}…$/);
    await host.inspect("detail-wordy");
    await host.click("Read more");
    assert.equal(await host.focusedText(), WORDY.description);
  });

  it("opens a card's link, and shows it when the host will not", async (t) => {
    const host = await open(t);
    const buy = host.card(GRINDER).getByRole("link", { name: "Buy" });
    await buy.click();
    assert.equal((await host.nextLink()).href, `${SHOP_URL}/p/101`);

    host.refusesLinks = true;
    await buy.click();
    await host.widget.getByRole("alert").getByText(`${SHOP_URL}/p/101`).waitFor();
    await host.inspect("link-refused");
  });

  it("offers no link that is not HTTP(S)", async (t) => {
    const host = await open(t, null);
    const result = await host.callServer("recommend_gifts", COFFEE);
    for (const item of result.structuredContent.items) item.url = "javascript:void 0";
    await host.recommend(COFFEE, result);
    assert.equal(await host.widget.getByRole("link").count(), 0);
  });

  it("links to the chosen variant's page", async (t) => {
    const host = await open(t);
    await host.click("Coffee Lover's Hoodie");
    assert.ok(await host.widget.locator(".why").isVisible());
    await host.widget.getByRole("radio", { name: "Blue" }).check();
    assert.ok(await host.widget.locator(".why").isHidden(), "the reason was for another price");
    await host.inspect("detail-without-orders");
    await host.widget.getByRole("link", { name: "View in the shop" }).click();
    assert.equal((await host.nextLink()).href, `${SHOP_URL}/p/1072`);
  });

  it("keeps the budget and every filter through each refinement, and goes back", async (t) => {
    const filters = {
      recipient: { age: 30, relationship: "friend" },
      require: ["coffee"],
      avoid: ["alcohol"],
      delivery: "physical",
      quantity: 2,
      country: "US",
      arriveWithinDays: 10,
    };
    const budget = { min: 20, max: 50, currency: "USD" };
    const host = await open(t, { ...COFFEE, ...filters, budget, excludeIds: ["105"], limit: 3 });
    const assertSent = (name, expected) => {
      assert.equal(host.lastCall.name, name);
      assert.ok(!host.lastCall.result.isError, host.lastCall.result.content[0].text);
      const { dismissed = ["105", "104"], ...own } = expected;
      assert.ok(dismissed.every((id) => host.lastCall.arguments.excludeIds.includes(id)));
      const all = { ...filters, locale: COFFEE.locale, ...own };
      for (const [key, value] of Object.entries(all))
        assert.deepEqual(host.lastCall.arguments[key], value, key);
    };

    await host.click("More ideas");
    assertSent("recommend_gifts", { budget, segments: ["coffee"], occasion: "birthday", dismissed: ["105"] });
    const first = await host.titles();
    await host.click("Not this", "Single-Origin Coffee Beans");
    assert.ok(!(await host.titles()).includes("Single-Origin Coffee Beans"));

    await host.click("More like this", GRINDER);
    assertSent("similar_gifts", { giftId: "101", budget, cheaper: undefined });
    assert.equal(await host.heading(), `More like “${GRINDER}”`);
    await host.inspect("similar");

    await host.click("Cheaper", POUR_OVER);
    assertSent("similar_gifts", { giftId: "102", budget, cheaper: true });
    await host.click("Include gifts from $14 1 gift");
    assertSent("similar_gifts", { giftId: "102", budget: { ...budget, min: 14 }, cheaper: true });
    assert.deepEqual(await host.titles(), [MARKUP_TITLE]);
    await host.inspect("cheaper");

    await host.click("Not this", MARKUP_TITLE);
    assertSent("similar_gifts", { giftId: "102", cheaper: true, dismissed: ["105", "104", "103"] });

    const calls = host.calls.length;
    for (const way of ["Undo", "Back", "Back", "Back", "Undo"]) await host.click(way);
    assert.deepEqual(await host.titles(), first);
    assert.equal(host.calls.length, calls);
  });

  it("keeps a child's life stage when asking for similar gifts", async (t) => {
    const host = await open(t, { ...COFFEE, segments: ["dinosaurs", "toddler"] });
    await host.click("More like this", "Dinosaur Figure Set");
    assert.deepEqual(host.lastCall.arguments.require, ["toddler"]);
    assert.deepEqual(await host.titles(), ["Wooden Dinosaur Puzzle"]);
  });

  it("keeps a child's life stage when looking beyond their interests", async (t) => {
    const host = await open(t, { ...COFFEE, segments: ["fishing", "toddler"] });
    await host.widget.getByRole("button", { name: "Look beyond these interests" }).click();
    await host.idle();
    assert.deepEqual((await host.titles()).sort(), ["Dinosaur Figure Set", "Wooden Dinosaur Puzzle"]);
  });

  it("offers a related interest when nothing fits, and a child stays a child", async (t) => {
    const host = await open(t, { ...COFFEE, segments: ["dragons", "toddler"] });
    await host.inspect("empty-with-related");
    await host.widget.getByRole("button", { name: /^Try dinosaurs/i }).click();
    await host.idle();
    assert.deepEqual(host.lastCall.arguments.segments, ["dinosaurs", "toddler"]);
    assert.deepEqual((await host.titles()).sort(), ["Dinosaur Figure Set", "Wooden Dinosaur Puzzle"]);
  });

  it("leaves out a field whose relaxation has no value", async (t) => {
    const host = await open(t, { ...COFFEE, segments: ["dinosaurs"], delivery: "digital" });
    await host.inspect("empty-with-choices");
    await host.widget.getByRole("button", { name: "Allow other kinds of delivery" }).click();
    await host.idle();
    assert.ok(!("delivery" in host.lastCall.arguments));
    assert.ok((await host.titles()).includes("Dinosaur Figure Set"));
  });

  it("offers a higher budget when nothing fits", async (t) => {
    const host = await open(t, { ...COFFEE, budget: { max: 5, currency: "USD" } });
    await host.inspect("empty");
    await host.widget.getByRole("button", { name: /^Raise the budget to \$\d+/ }).click();
    await host.idle();
    assert.ok((await host.titles()).includes(MARKUP_TITLE));
  });

  it("offers pricier gifts when nothing is cheaper", async (t) => {
    const host = await open(t, { ...COFFEE, require: ["coffee"] });
    await host.click("Cheaper", MARKUP_TITLE);
    await host.widget.getByRole("button", { name: "Include pricier gifts too" }).click();
    await host.idle();
    assert.ok(!host.lastCall.arguments.cheaper);
    assert.notDeepEqual(await host.titles(), []);
  });

  it("keeps the cards through a failure, and retries", async (t) => {
    const host = await open(t);
    const first = await host.titles();
    host.interceptNext = () => failure("RATE_LIMITED", true);
    await host.click("More like this", GRINDER);
    assert.deepEqual(await host.titles(), first);
    assert.equal(await host.focusedText(), "Try again");
    await host.inspect("error-with-retry");
    await host.press("Enter");
    assert.equal(await host.heading(), `More like “${GRINDER}”`);
  });

  it("retries a first answer that failed", async (t) => {
    const host = await open(t, null);
    await host.recommend(COFFEE, failure("SERVICE_UNAVAILABLE", true));
    await host.click("Try again");
    assert.ok((await host.titles()).includes(GRINDER));
  });

  it("translates a failure that no retry would fix", async (t) => {
    const host = await open(t, { ...COFFEE, locale: "uk-UA", budget: { max: 50, currency: "JPY" } });
    assert.match(await host.widget.getByRole("alert").textContent(), /^Магазин не показує ціни в цій валюті/);
    await host.inspect("error");
  });

  it("gives up on a call that is never answered", async (t) => {
    const host = await open(t);
    await host.page.clock.install();
    host.interceptNext = () => new Promise(() => {});
    await host.button("Cheaper", host.card(GRINDER)).click();
    await host.inspect("busy");
    await host.page.clock.fastForward(31_000);
    await host.button("Try again").waitFor();
  });

  it("listens to its parent window only", async (t) => {
    const host = await open(t);
    const theme = await host.widget.evaluate(async () => {
      const params = { theme: "dark" };
      postMessage({ jsonrpc: "2.0", method: "ui/notifications/host-context-changed", params }, "*");
      await new Promise((resolve) => addEventListener("message", resolve));
      return document.documentElement.dataset.theme;
    });
    assert.equal(theme, "light");
  });

  it("follows the host's theme and style variables", async (t) => {
    const host = await open(t);
    const backgroundIs = (colour) =>
      host.widget.waitForFunction(
        (colour) => getComputedStyle(document.body).backgroundColor === colour,
        colour,
      );
    await host.bridge("sendHostContextChange", { theme: "dark" });
    await backgroundIs("rgb(33, 33, 33)");
    const variables = { "--color-background-primary": "rgb(1, 2, 3)" };
    await host.bridge("sendHostContextChange", { styles: { variables } });
    await backgroundIs("rgb(1, 2, 3)");
  });

  for (const { locale, budget, limit, summary, converted } of [
    {
      locale: "uk-UA",
      budget: { max: 2500, currency: "UAH" },
      limit: 7,
      summary: "7 подарунків · до 2 500 ₴",
      converted: "≈ 1 618,50 ₴",
    },
    { locale: "uk-UA", budget: { max: 2500, currency: "UAH" }, limit: 2, summary: "2 подарунки" },
    {
      locale: "az-AZ",
      budget: { max: 1000, currency: "AZN" },
      limit: 7,
      summary: "7 hədiyyə · ən çox 1.000 ₼",
      converted: "≈ 66,30 ₼",
    },
    {
      locale: "de-DE",
      budget: { max: 1000, currency: "EUR" },
      limit: 7,
      summary: "7 Geschenke · bis 1.000 €",
    },
    {
      locale: "pl-PL",
      budget: { max: 900, currency: "PLN" },
      limit: 7,
      summary: "7 prezentów · do 900 zł",
      converted: "≈ 156 zł",
    },
  ]) {
    it(`writes "${summary}"`, async (t) => {
      const host = await open(t, { ...COFFEE, locale, budget, limit });
      assert.equal(await host.widget.locator("html").getAttribute("lang"), locale.slice(0, 2));
      await host.widget.locator("header").getByText(summary).waitFor();
      if (converted) await host.card(GRINDER).getByText(converted).waitFor();
      await host.inspect(`cards-${locale}-${limit}`);
    });
  }
});
