import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { COFFEE, failure, useShop } from "../support/host.js";
import { SHOP_URL } from "../support/shop.js";

const HOODIE = "Coffee Lover's Hoodie";
const GRINDER = "Hand Coffee Grinder";
const CHECKOUT = "Continue to checkout";

async function assertOpensCart(host, cart) {
  const { origin, pathname } = await host.nextLink();
  assert.equal(origin + pathname, `${SHOP_URL}/cart/${cart}`);
}

describe("ordering", () => {
  const open = useShop({ takesOrders: true });

  it("picks a variant and opens its checkout", async (t) => {
    const host = await open(t);
    const radio = (name) => host.widget.getByRole("radio", { name, exact: true });
    await host.click("Buy", HOODIE);
    assert.ok(await radio("Red").isChecked());
    assert.ok(await radio("XL (Sold out)").isDisabled());

    await radio("L").check();
    assert.ok(await radio("Blue").isChecked(), "L comes only in blue");
    assert.equal(await host.widget.locator(".price").textContent(), "$46");
    await host.widget.getByLabel("Quantity").fill("2");
    await host.widget.getByLabel("Gift message").fill("Happy birthday <3 & more");
    await host.inspect("detail");
    await host.widget.getByRole("link", { name: "View in the shop" }).click();
    assert.equal((await host.nextLink()).href, `${SHOP_URL}/p/1073`);

    await host.click(CHECKOUT);
    assert.equal(host.lastCall.arguments.message, "Happy birthday <3 & more");
    assert.equal(host.lastCall.arguments.expectedPrice, 46);
    await assertOpensCart(host, "1073:2");
    await host.widget.getByText(`2 × ${HOODIE} · L / Blue`).waitFor();
    await host.widget.getByText("$92").waitFor();
    await host.inspect("ordered");
    await host.widget.getByRole("link", { name: "Open checkout" }).click();
    await assertOpensCart(host, "1073:2");
  });

  it("ties a click and an order to their list, though the host drops its id", async (t) => {
    const host = await open(t);
    await host.click("Buy", HOODIE);
    await host.click(CHECKOUT);
    assert.match(host.lastCall.arguments.answerId, /^[0-9a-f]{24}$/);
    assert.deepEqual(host.clicks, [{ answerId: host.lastCall.arguments.answerId, giftId: "107" }]);
  });

  it("orders a variant that the gift's first answer lacks", async (t) => {
    const host = await open(t, { ...COFFEE, segments: ["chess"] });
    await host.click("Buy", "Chess Club Badge");
    await host.click(CHECKOUT);
    await assertOpensCart(host, "4399:1");
  });

  it("asks where to send a digital gift", async (t) => {
    const host = await open(t);
    await host.click("Online Coffee Brewing Course");
    await host.click(CHECKOUT);
    await host.widget.getByText("Enter an address").waitFor();
    assert.equal(host.lastCall.name, "get_gift");
    await host.inspect("detail-digital");

    await host.page.keyboard.type("sam@example.com");
    await host.press("Enter");
    await assertOpensCart(host, "106:1");
    assert.equal(host.lastCall.arguments.deliveryEmail, "sam@example.com");
  });

  it("estimates delivery to the shopper's country, anew for each quantity", async (t) => {
    const host = await open(t, { ...COFFEE, country: "US" });
    const setQuantity = async (quantity) => {
      await host.widget.getByLabel("Quantity").fill(quantity);
      await host.press("Tab");
    };
    await host.click(HOODIE);
    await host.widget.getByText(/^Arrives \w+ \d+ – \w+ \d+, for \$6\.50 /).waitFor();
    await host.inspect("detail-delivery");
    await setQuantity("2");
    await host.widget.getByText("free of charge").waitFor();

    host.interceptNext = () => failure("SERVICE_UNAVAILABLE", true);
    await setQuantity("1");
    await host.widget.locator(".delivery").waitFor({ state: "hidden" });
  });

  it("tells the model what is on screen and what was ordered, but no address or message", async (t) => {
    const host = await open(t);
    await host.click("Not this", HOODIE);
    const { shopperNowSees } = await host.modelContext("excludeIds");
    assert.deepEqual(shopperNowSees.arguments.excludeIds, ["107"]);
    assert.deepEqual(
      shopperNowSees.gifts.map((gift) => gift.title),
      await host.titles(),
    );

    await host.click("Online Coffee Brewing Course");
    assert.equal((await host.modelContext("variantId")).shopperNowSees.gift.id, "106");
    await host.widget.getByLabel("Email").fill("sam@example.com");
    await host.widget.getByLabel("Gift message").fill("Enjoy");
    await host.click(CHECKOUT);
    const { order } = host.lastCall.result.structuredContent;
    await host.click("Back");
    await host.click("Back");
    const told = await host.modelContext("excludeIds");
    assert.deepEqual(
      told.ordersPlacedHere.map(({ id, gift }) => [id, gift.id]),
      [[order.id, "106"]],
    );
    assert.doesNotMatch(JSON.stringify(told), /sam@|Enjoy/);
  });

  for (const { locale, currency, delivery, checkout } of [
    { locale: "uk", currency: "UAH", delivery: /^Прибуде \d+ [а-яі]+ – /, checkout: "Перейти до оплати" },
    { locale: "az", currency: "AZN", delivery: /^Çatdırılma: \d+ [a-z]+ – /, checkout: "Ödənişə keç" },
  ]) {
    it(`gets to the checkout in "${locale}"`, async (t) => {
      const host = await open(t, { ...COFFEE, locale, country: "US", budget: { max: 2500, currency } });
      await host.click(HOODIE);
      await host.widget.getByText(delivery).waitFor();
      await host.inspect(`detail-${locale}`);
      await host.click(checkout);
      await assertOpensCart(host, "1071:1");
      await host.inspect(`ordered-${locale}`);
    });
  }

  it("makes one order when an answer is lost, and another when asked again", async (t) => {
    const host = await open(t);
    const orderId = (result) => result.structuredContent.order.id;
    let lost;
    await host.click(GRINDER);
    host.interceptNext = async (forward) => {
      lost = await forward();
      throw new Error("connection lost");
    };
    await host.click(CHECKOUT);
    await host.inspect("order-failed");
    await host.click("Try again");
    assert.equal(orderId(host.lastCall.result), orderId(lost));

    await host.click("Back");
    await host.click(CHECKOUT);
    assert.notEqual(orderId(host.lastCall.result), orderId(lost));
  });

  it("says when a gift has just sold out", async (t) => {
    const host = await open(t);
    await host.click(HOODIE);
    host.interceptNext = () => failure("OUT_OF_STOCK", false);
    await host.click(CHECKOUT);
    assert.match(await host.focusedText(), /in stock\.$/);
    assert.deepEqual(host.links, []);
  });

  it("takes orders although the pictures failed at first", async (t) => {
    const host = await open(t, null);
    host.interceptPictures = () => failure("RATE_LIMITED", true);
    await host.recommend(COFFEE);
    host.interceptPictures = (forward) => forward();
    await host.click(GRINDER);
    await host.click(CHECKOUT);
    await assertOpensCart(host, "101:1");
  });

  it("shows the current price where the card's is out of date", async (t) => {
    const host = await open(t);
    await host.shop.change(t, "107", { 1071: { price: 43.5 } });
    await host.click(HOODIE);
    assert.equal(await host.widget.locator(".price").textContent(), "$43.50");
    assert.equal(
      await host.widget.getByRole("alert").textContent(),
      "The price has changed from $42 to $43.50.",
    );
    await host.click(CHECKOUT);
    assert.equal(host.lastCall.result.structuredContent.order.total, 43.5);
  });

  it("asks again when the price changes before the order, and keeps what was typed", async (t) => {
    const host = await open(t);
    const orders = () => host.calls.filter(({ name }) => name === "create_gift_order");
    await host.click(HOODIE);
    await host.widget.getByRole("radio", { name: "Blue" }).check();
    await host.widget.getByLabel("Quantity").fill("2");
    await host.widget.getByLabel("Gift message").fill("Enjoy");
    await host.shop.change(t, "107", { 1072: { price: 49 } });
    await host.click(CHECKOUT);
    assert.match(await host.focusedText(), /^The price has changed from \$44 to \$49\. Nothing has been/);
    assert.equal(await host.widget.locator(".price").textContent(), "$49");
    assert.equal(orders().length, 1);
    assert.deepEqual(host.links, []);
    await host.inspect("price-changed");

    await host.click(CHECKOUT);
    await assertOpensCart(host, "1072:2");
    await host.widget.getByText("$98").waitFor();
    const [refused, placed] = orders().map((call) => call.arguments);
    assert.deepEqual([refused.expectedPrice, placed.expectedPrice, placed.message], [44, 49, "Enjoy"]);
    assert.notEqual(placed.idempotencyKey, refused.idempotencyKey);
  });

  for (const when of ["the card", "the form"]) {
    it(`makes the shopper choose when the variant on ${when} has sold out`, async (t) => {
      const host = await open(t);
      const radio = (name) => host.widget.getByRole("radio", { name, exact: true });
      if (when === "the form") await host.click(HOODIE);
      await host.shop.change(t, "107", { 1071: { stock: 0 } });
      await host.click(when === "the form" ? CHECKOUT : HOODIE);
      const told = "“M / Red” has sold out. Choose an option to continue.";
      assert.equal(await host.widget.getByRole("alert").textContent(), told);
      assert.equal(await host.widget.getByRole("radio", { checked: true }).count(), 0);
      await host.inspect("variant-sold-out");

      await radio("Blue").check();
      await host.click(CHECKOUT);
      assert.equal(await host.focusedText(), told, "no size is chosen yet");
      assert.equal(host.lastCall.name, "get_gift");

      await radio("L").check();
      await host.click(CHECKOUT);
      await assertOpensCart(host, "1073:1");
    });
  }

  it("gets to the checkout by keyboard alone", async (t) => {
    const host = await open(t);
    const place = (await host.titles()).indexOf(GRINDER);
    await host.tabTo(host.button("Not this", host.card(GRINDER)));
    await host.press("Enter");
    assert.equal(await host.focusedText(), (await host.titles()).slice(0, place + 1).at(-1));
    assert.match(await host.widget.getByRole("status").textContent(), /^Removed “Hand Coffee Grinder”/);

    if ((await host.focusedText()) !== HOODIE) {
      await host.widget.locator(".heading").focus();
      await host.tabTo(host.button(HOODIE));
    }
    await host.press("Enter");
    await host.press("Shift+Tab");
    assert.equal(await host.focusedText(), "Back");
    await host.press("Enter");
    assert.equal(await host.focusedText(), HOODIE);
    await host.inspect("keyboard-focus");

    await host.press("Space");
    await host.tabTo(host.widget.getByRole("radio", { name: "Red" }));
    await host.press("ArrowRight");
    await host.tabTo(host.button(CHECKOUT));
    await host.press("Enter");
    await assertOpensCart(host, "1072:1");
    assert.equal(await host.focusedText(), "Your order is ready to pay");
  });
});
