import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect, launchBrowser, newPage } from "../support/browser.js";
import { MARKUP_TITLE, startShop } from "../support/shop.js";
import { DESKTOP, PHONE } from "../support/site.js";

const TOKEN = "admin-token-for-the-browser";
const HOODIE = "Coffee Lover's Hoodie";
const MESSAGE = "<b>Enjoy</b> & more";

async function until(holds) {
  for (let waits = 0; !(await holds()); waits++) {
    assert.ok(waits < 150, `gave up waiting for ${holds}`);
    await sleep(100);
  }
}

describe("the console", () => {
  let shop, browser;
  before(async () => {
    const settings = `[auth]\ntokens = "admin ${TOKEN}"\n`;
    [shop, browser] = await Promise.all([startShop({ takesOrders: true, settings }), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), shop?.stop()]));

  async function call(tool, args) {
    const headers = { "Content-Type": "application/json" };
    return (
      await fetch(`${shop.url}/v1/${tool}`, { method: "POST", headers, body: JSON.stringify(args) })
    ).json();
  }
  const offered = async (text) => (await call("find", { text, limit: 20 })).items.map(({ title }) => title);

  async function logIn(test, device = DESKTOP) {
    const page = await newPage(test, browser, device);
    await page.goto(shop.consoleUrl);
    await page.getByLabel("Admin token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Overview" }).waitFor();
    const press = (name, scope = page) => scope.getByRole("button", { name, exact: true }).first().click();
    const go = (name) => page.getByRole("navigation").getByRole("link", { name }).click();
    const row = (text) => page.locator(".row").filter({ hasText: text }).first();
    const saved = () => page.getByText("Saved as edit").waitFor();
    return { page, press, go, row, saved };
  }

  it("counts what a shopper does in the finder, and shows the order", async (t) => {
    const { page, press, go } = await logIn(t);
    await page.goto(shop.url);
    await page.getByRole("search").getByRole("textbox").fill("My dad loves coffee and quoits, under $45");
    await page.keyboard.press("Enter");
    await press(HOODIE);
    await page.getByLabel("Gift message").waitFor();
    await call("create_gift_order", { giftId: "101", message: MESSAGE });
    await until(async () => (await shop.report()).clicks === 1);

    await page.goto(shop.consoleUrl);
    await go("Orders");
    await page.getByRole("link", { name: "Hand Coffee Grinder" }).click();
    assert.equal(await page.locator("blockquote").textContent(), MESSAGE);
    await press("Mark as paid");
    await until(async () => (await shop.report()).revenue === 39);
    await go("Overview");
    assert.deepEqual(await page.locator(".total").allTextContents(), ["1", "0", "1", "1", "39.00 USD"]);
    await page.getByRole("link", { name: "quoits, up to 50 USD" }).waitFor();
  });

  it("leads from a wrong gift to its correction, through a new feed and a restart", async (t) => {
    const { page, press, go, row, saved } = await logIn(t);
    await go("Try it");
    await page.getByLabel("Who is the gift for?").fill("My dad loves coffee");
    await press("Find gifts");
    await row(HOODIE).getByText("Why it is here").click();
    await row(HOODIE).getByText("in its title").first().waitFor();
    await press("Not for coffee", row(HOODIE));
    await saved();
    assert.equal(await row(HOODIE).count(), 0);
    assert.ok(!(await offered("coffee")).includes(HOODIE));

    await go("Import");
    const feed = shop.feed({ 301: { id: 302, title: "Travel Coffee Flask", category: "Coffee" } });
    await page
      .getByLabel("Export files")
      .setInputFiles({ name: "new.csv", mimeType: "text/csv", buffer: Buffer.from(feed) });
    await press("Upload and check");
    await page.getByText("Products added: 1").click();
    await page.getByText("Products removed: 1").click();
    await page.getByText("Yoga Mat").waitFor();
    await inspect(page, "console-upload");
    assert.ok(!(await offered("coffee")).includes("Travel Coffee Flask"));
    await press("Publish");
    await page.getByRole("heading", { name: "Published" }).waitFor();
    await shop.restart();
    const titles = await offered("coffee");
    assert.ok(titles.includes("Travel Coffee Flask") && !titles.includes(HOODIE), String(titles));

    await page.goto(`${shop.consoleUrl}/try?segment=coffee&why=hoodie`);
    await row(HOODIE).getByText("It suits none of the interests that were asked for").waitFor();
    await go("History");
    await press("Undo", row("Edit 1"));
    await saved();
    assert.ok((await offered("coffee")).includes(HOODIE));
    await go("Import");
    await press("Go back to this one");
    await until(async () => !(await offered("coffee")).includes("Travel Coffee Flask"));
  });

  it("corrects many products at once, and tells a second editor of the first", async (t) => {
    const [first, second] = [await logIn(t), await logIn(t)];
    await second.page.goto(`${shop.consoleUrl}/product?id=201`);
    await first.go("Products");
    await first.page.getByLabel("Name, category or id").fill("dinosaurs");
    await first.press("Search");
    await first.page.getByLabel("Tick all on this page").check();
    await first.page.getByText("Change the ticked products").click();
    await first.page.getByLabel("Shown to shoppers").selectOption("Hide");
    await first.press("Apply");
    await first.saved();
    assert.deepEqual(await offered("dinosaurs"), []);

    await second.page.getByLabel("From age").fill("4");
    await second.press("Save");
    await second.page.getByRole("heading", { name: "Someone else got there first" }).waitFor();
    await first.press("Undo");
    await until(async () => (await offered("dinosaurs")).length === 3);
  });

  it("previews a campaign before it runs", async (t) => {
    const { page, press, go, saved } = await logIn(t);
    await go("Campaigns");
    await page.getByRole("link", { name: "New campaign" }).click();
    await page.getByRole("textbox", { name: "Name" }).fill(MESSAGE);
    await page.getByLabel("Interest").selectOption("coffee");
    await page.getByLabel("Find products to add").fill("badge");
    await press("Find");
    await page.getByRole("checkbox", { name: "Chess Club Badge" }).check();
    await page.getByLabel("Preview up to price").fill("5");
    await press("Preview");
    await page.getByText("No variant in stock is within the budget").waitFor();
    await page.getByLabel("Preview up to price").fill("");
    await press("Preview");
    await page.getByText("In the campaign").waitFor();
    assert.notEqual((await offered("coffee"))[0], "Chess Club Badge");
    await press("Save");
    await saved();
    await page.getByRole("link", { name: MESSAGE }).waitFor();
    assert.equal((await offered("coffee"))[0], "Chess Club Badge");
  });

  it("learns from an uploaded export of orders, until it is turned off or starts afresh", async (t) => {
    const { page, press, go } = await logIn(t);
    const before = await offered("dinosaurs");
    const day = (number) => `2026-03-${String(1 + (number % 28)).padStart(2, "0")}`;
    const lines = Array.from({ length: 60 }, (_, number) => `${number},${before.at(-1)},1,${day(number)}`);
    const orders = ["Order,Product,Quantity,Date", ...lines, "99,Gone for Good,1,2026-03-02"].join("\n");
    await go("Learning");
    await page
      .getByLabel("Exports")
      .setInputFiles({ name: "orders.csv", mimeType: "text/csv", buffer: Buffer.from(orders) });
    await press("Upload and learn");
    await page.getByText("Lines whose product is not in the catalog: 1, such as Gone for Good").waitFor();
    await inspect(page, "console-learnt");
    const leader = (title) => until(async () => (await offered("dinosaurs"))[0] === title);
    await leader(before.at(-1));
    await press("Turn it off");
    await leader(before[0]);
    await press("Turn it on");
    await leader(before.at(-1));
    await page.getByLabel("Delete all that has been learnt").check();
    await press("Start afresh");
    await page.getByText("Orders that count: 0.").waitFor();
    await leader(before[0]);
  });

  it("opens a cell of the heat map as the gifts that it counts", async (t) => {
    const { page, go } = await logIn(t);
    await go("Coverage");
    const cell = page.getByRole("link", { name: /^[1-9] for coffee, / }).first();
    const count = await cell.textContent();
    await cell.click();
    await page.getByRole("heading", { name: `${count} shown of ${count} that fit` }).waitFor();
  });

  for (const [size, device] of Object.entries({
    phone: PHONE,
    desktop: { ...DESKTOP, colorScheme: "dark" },
  })) {
    it(`has pages that fit and pass axe: ${size}`, async (t) => {
      const { page } = await logIn(t, device);
      const pages =
        "try?text=coffee&why=mat products product?id=103 queue campaigns campaign?gift=101&segment=tea coverage orders import learning history";
      for (const path of ["", ...pages.split(" ")]) {
        await page.goto(`${shop.consoleUrl}/${path}`);
        await inspect(page, `console-${path.split("?")[0] || "overview"}-${size}`);
        if (path.startsWith("product?")) assert.equal(await page.locator("h1").textContent(), MARKUP_TITLE);
      }
    });
  }
});
