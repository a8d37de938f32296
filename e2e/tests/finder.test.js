import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { MARKUP_TITLE, SHOP_URL } from "../support/shop.js";
import { DESKTOP, PHONE, useSite } from "../support/site.js";

const HOODIE = "Coffee Lover's Hoodie";
const GRINDER = "Hand Coffee Grinder";
const DAD = "My dad, 60, loves coffee, under $45";

describe("the finder in a shop that takes orders", () => {
  const open = useSite({ takesOrders: true });

  for (const [size, device] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
    for (const colorScheme of ["light", "dark"]) {
      it(`leads from a sentence to the cart: ${size}, ${colorScheme}`, async (t) => {
        const visit = await open(t, { ...device, colorScheme, attributes: 'data-accent="#2fbf71"' });
        const inspect = (state) => visit.inspect(`finder-${state}-${size}-${colorScheme}`);
        await visit.idle();
        await inspect("start");
        await visit.search(DAD);
        assert.deepEqual(await visit.chips(), [
          "Father",
          "60 years old",
          "coffee",
          "up to $45",
          "To United States",
        ]);
        await inspect("list");
        await visit.click("Buy", HOODIE);
        await visit.page.getByRole("radio", { name: "L", exact: true }).check();
        await visit.page.getByText("over your budget of $45").waitFor();
        await inspect("detail");
        await visit.button("Continue to checkout").click();
        await visit.page.waitForURL(`${SHOP_URL}/cart/1073:1**`);
        assert.deepEqual(await visit.page.context().cookies(), []);
      });
    }
  }

  it("gets to the cart by keyboard alone", async (t) => {
    const visit = await open(t);
    await visit.tabTo(visit.page.getByRole("textbox"));
    await visit.page.keyboard.type(DAD);
    await visit.press("Enter");
    await visit.tabTo(visit.button(HOODIE));
    await visit.press("Enter");
    await visit.tabTo(visit.page.getByRole("radio", { name: "Red" }));
    await visit.press("ArrowRight");
    await visit.tabTo(visit.button("Continue to checkout"));
    await visit.page.keyboard.press("Enter");
    await visit.page.waitForURL(`${SHOP_URL}/cart/1072:1**`);
  });

  it("is small, takes the site's font and none of its other styles", async (t) => {
    const visit = await open(t);
    const script = await (await fetch(`${visit.shop.url}/embed.js`)).text();
    assert.ok(gzipSync(script).length < 40_000);
    const style = await visit.page.locator("#lead").evaluate((node) => {
      const { fontFamily, fontSize, textTransform, letterSpacing } = getComputedStyle(node);
      return [fontFamily, fontSize, textTransform, letterSpacing];
    });
    assert.deepEqual(style, ["Georgia, serif", "15px", "none", "normal"]);
  });

  it("asks a quiz of what is in stock, and a child's age cannot be skipped", async (t) => {
    const visit = await open(t, PHONE);
    await visit.click("A child");
    assert.ok(!(await visit.tiles()).includes("Not sure"));
    assert.ok(!(await visit.tiles()).includes("Under 1"), "the shop has nothing for a baby");
    await visit.inspect("quiz-age");
    await visit.click("5");
    assert.ok(!(await visit.tiles()).includes("coffee"));
    await visit.click("dinosaurs");
    await visit.inspect("quiz-interests");
    await visit.click("Continue");
    assert.deepEqual(await visit.tiles(), ["up to $20", "up to $30", "Any price"]);
    await visit.inspect("quiz-budget");
    await visit.click("up to $20");
    assert.deepEqual(await visit.titles(), ["Wooden Dinosaur Puzzle"]);
  });

  it("has chips that can be corrected, removed and added", async (t) => {
    const visit = await open(t);
    await visit.search("my nephew is 3 and loves dinosaurs and collects netsuke");
    assert.deepEqual(await visit.chips(), [
      "Relative",
      "3 years old",
      "dinosaurs",
      "netsuke: not in this shop",
      "To United States",
    ]);
    await visit.click("Change: 3 years old");
    await visit.click("Under 18");
    await visit.click("15");
    assert.deepEqual(await visit.titles(), ["Dinosaur Skeleton Model Kit"]);
    await visit.click("Remove: dinosaurs");
    await visit.click("Remove: netsuke: not in this shop");
    await visit.click("Add: Budget");
    await visit.page.getByLabel("Or your own limit").fill("15");
    await visit.press("Enter");
    assert.deepEqual(await visit.chips(), ["Relative", "15 years old", "up to $15", "To United States"]);
  });

  it("keeps to a date, and says when a variant would miss it", async (t) => {
    const visit = await open(t, PHONE);
    await visit.search("he loves coffee, I need it in 2 days");
    assert.deepEqual(await visit.titles(), ["Online Coffee Brewing Course"]);
    await visit.click(/^Change: By/);
    await visit.inspect("finder-date");
    await visit.page
      .getByLabel("At the latest")
      .fill(new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10));
    await visit.click("Continue");
    await visit.click(HOODIE);
    await visit.page.getByText(/^Arrives \w+ \d+ – \w+ \d+, for \$6\.50 \(United States\)$/).waitFor();
    assert.equal(await visit.page.locator(".caution").count(), 0);
    await visit.page.getByRole("radio", { name: "L", exact: true }).check();
    await visit.page.getByText("which is after your date").waitFor();
  });

  it("repeats no gift in more ideas, a replacement or similar gifts", async (t) => {
    const visit = await open(t, { url: ({ url }) => `${url}/#gifts?likes=coffee&count=2` });
    await visit.idle();
    const [first, second] = await visit.titles();
    await visit.click("Not this", first);
    const [third, kept] = await visit.titles();
    assert.equal(kept, second);
    await visit.click("More like this", second);
    for (const title of await visit.titles()) assert.ok(![first, second, third].includes(title), title);
    await visit.button("Back").click();
    await visit.reaches("Gift ideas");
    await visit.click("More ideas");
    const all = await visit.titles();
    assert.deepEqual([new Set(all).size, all.length, all.includes(first)], [6, 6, false]);
    await visit.page.getByText("That is everything that fits.", { exact: true }).waitFor();
  });

  it("keeps the search and the variant through Back, reload and a shared link", async (t) => {
    const visit = await open(t);
    const { page } = visit;
    const blue = page.getByRole("radio", { name: "Blue" });
    await visit.search(DAD);
    const [titles, listUrl] = [await visit.titles(), page.url()];
    assert.doesNotMatch(listUrl, /dad|loves/);
    await visit.click(HOODIE);
    await blue.check();
    await visit.click("More like this");
    await page.goBack();
    assert.ok(await blue.isChecked());
    const giftUrl = page.url();
    await page.goBack();
    await visit.click(HOODIE);
    assert.ok(await blue.isChecked());

    await page.reload();
    assert.ok(await blue.isChecked());
    assert.equal(await page.getByRole("search").getByRole("textbox").inputValue(), DAD);
    await page.goBack();
    await visit.reaches("Gift ideas");
    assert.deepEqual(await visit.titles(), titles);
    await page.goBack();
    await visit.reaches("Or pick someone");

    const friend = await open(t, { url: () => giftUrl });
    assert.ok(await friend.page.getByRole("radio", { name: "Blue" }).isChecked());
    await friend.button("Back").click();
    await friend.reaches("Gift ideas");
    assert.deepEqual(await friend.titles(), titles);
  });

  it("says what to do when it is slow, fails, finds nothing or gets a bad link", async (t) => {
    const visit = await open(t, PHONE);
    const { page } = visit;
    await page.clock.install();
    await page.route("**/v1/find", () => {}, { times: 1 });
    await page.getByRole("textbox").fill("loves coffee, $5 at most");
    await page.keyboard.press("Enter");
    await page.clock.fastForward(6000);
    await page.getByText("taking longer than usual").waitFor();
    await visit.click("Stop");
    await visit.click("Try again");
    await visit.click(/^Raise the budget to \$14/);
    assert.deepEqual(await visit.titles(), [MARKUP_TITLE]);

    const lost = await open(t, { ...PHONE, url: ({ url }) => `${url}/#gifts?gift=gone` });
    await lost.page.getByRole("alert").getByText("no longer in the shop").waitFor();
    assert.notDeepEqual(await lost.titles(), []);
    await lost.page.goto(`${lost.shop.url}/#gifts?age=999`);
    await lost.page.getByRole("alert").getByText("Please check them").waitFor();
    await lost.inspect("finder-bad-link");
    await lost.click("Start over");
    await lost.search("she loves yoga, under $5");
    await lost.inspect("finder-empty");
  });

  it("keeps a list of similar gifts through a reload, and a search through the site's own anchors", async (t) => {
    const visit = await open(t, { url: ({ url }) => `${url}/#gifts?likes=coffee&count=2` });
    await visit.idle();
    await visit.click("More like this", (await visit.titles())[0]);
    const titles = await visit.titles();
    await visit.page.evaluate(() => (location.hash = "reviews"));
    await visit.click(titles[0]);
    await visit.page.goBack();
    await visit.reaches("More like");
    await visit.page.reload();
    await visit.reaches("Similar gifts");
    assert.deepEqual(await visit.titles(), titles);
  });

  it("makes one order when a slow one is stopped and tried again, and keeps its receipt", async (t) => {
    const visit = await open(t);
    const { page } = visit;
    await visit.search(DAD);
    await visit.click(GRINDER);
    await page.clock.install();
    const held = new Promise((hold) => page.route("**/v1/create_gift_order", hold, { times: 1 }));
    await visit.button("Continue to checkout").click();
    const route = await held;
    await page.clock.fastForward(6000);
    await visit.click("Stop");
    const [response] = await Promise.all([page.waitForResponse("**/v1/create_gift_order"), route.continue()]);
    const { order } = await response.json();
    await visit.button("Try again").click();
    await page.waitForURL(new RegExp(`/cart/101:1.*${order.id}`));
    await page.goBack();
    await page.getByText(`Order number: ${order.id}`).waitFor();
  });

  it("keeps a minor's age when the person is corrected", async (t) => {
    const visit = await open(t);
    await visit.search("my girlfriend is 16");
    await visit.click("Change: Wife or girlfriend");
    await visit.click("Husband or boyfriend");
    assert.ok((await visit.chips()).includes("16 years old"));
  });

  it("keeps a shopper's and a link's text as text", async (t) => {
    const markup = encodeURIComponent("<img src=x>");
    const visit = await open(t, {
      url: ({ url }) => `${url}/#gifts?likes=coffee&no=${markup}&stage=constructor`,
    });
    await visit.idle();
    assert.ok((await visit.chips()).includes("No <img src=x>"));
    assert.equal(await visit.page.locator(".chips img").count(), 0);
  });

  it("shows the whole gallery", async (t) => {
    const visit = await open(t);
    await visit.search(DAD);
    await visit.click(GRINDER);
    assert.equal(await visit.button(/^Picture/).count(), 15);
  });

  const ENGLISH =
    /(?<!\p{L})(the|for|up|and|more|gifts?|ideas? for|coffee|days?|buy|cheaper|father|parent|male)(?!\p{L})/iu;
  for (const [lang, sentence, english] of [
    ["uk", "Тато любить каву, не п'є, до 2000 грн, треба за 9 днів", /[a-z]{3}/],
    [
      "az",
      "Atam qəhvəni sevir, 80 manata qədər, 9 gün ərzində",
      /\b(the|for|to|by|gifts?|ideas|coffee|Jan|days?)\b/i,
    ],
    ["de", "Mein Vater liebt Kaffee, bis 80 Euro, in 9 Tagen", ENGLISH],
    ["fr", "Mon père adore le café, 80 euros maximum, dans 9 jours", ENGLISH],
    ["es", "A mi padre le encanta el café, hasta 80 euros, en 9 días", ENGLISH],
    ["pl", "Mój tata uwielbia kawę, do 80 euro, za 9 dni", ENGLISH],
  ]) {
    it(`has no English of its own in "${lang}"`, async (t) => {
      const visit = await open(t, { ...PHONE, lang });
      await visit.search(sentence);
      const texts = await visit.page
        .locator(".chips li, .heading, .refinements, .offer, .onward, #lead")
        .allTextContents();
      assert.equal((await visit.chips()).length, lang === "uk" ? 6 : 5);
      assert.doesNotMatch(texts.join(" "), english);
      await visit.inspect(`finder-${lang}`);
    });
  }
});

describe("the finder in a shop that takes no orders", () => {
  const open = useSite({ takesOrders: false });

  it("is a whole page, whose cards link to the shop", async (t) => {
    const visit = await open(t, { url: ({ url }) => url });
    await visit.idle();
    assert.equal(await visit.page.title(), "Gift finder · Example Gifts");
    await visit.inspect("page-start");
    await visit.search(DAD);
    await visit.inspect("page-list");
    await visit.card(GRINDER).getByRole("link", { name: "Buy" }).click();
    await visit.page.waitForURL(`${SHOP_URL}/p/101`);
  });

  it("is a row of similar gifts on a product's page, or nothing for an unknown product", async (t) => {
    const visit = await open(t, { attributes: 'data-similar-to="101"' });
    const links = visit.page.getByRole("link");
    await links.first().waitFor();
    await visit.inspect("similar-row");
    const targets = await links.evaluateAll((nodes) => nodes.map(({ href }) => href));
    assert.ok(targets.every((href) => href.startsWith(`${SHOP_URL}/p/`) && !href.endsWith("/101")));

    const unknown = await open(t, { attributes: 'data-similar-to="none"' });
    await unknown.page.waitForLoadState("networkidle");
    assert.equal((await unknown.page.locator("gift-genius").boundingBox()).height, 0);
  });
});
