import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { COFFEE, failure, useShop } from "../support/host.js";
import { SHOP_URL } from "../support/shop.js";

const HOODIE = "Coffee Lover's Hoodie";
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
    await assertOpensCart(host, "1073:2");
    await host.widget.getByText(`2 × ${HOODIE} · L / Blue`).waitFor();
    await host.widget.getByText("$92").waitFor();
    await host.inspect("ordered");
    await host.widget.getByRole("link", { name: "Open checkout" }).click();
    await assertOpensCart(host, "1073:2");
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
    await host.widget.getByText("Delivery in 2–5 days for $6.50").waitFor();
    await host.inspect("detail-delivery");
    await setQuantity("2");
    await host.widget.getByText("Free delivery in 2–5 days").waitFor();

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
    { locale: "uk", currency: "UAH", delivery: "Доставка за 2–5 днів", checkout: "Перейти до оплати" },
    { locale: "az", currency: "AZN", delivery: "2–5 gün ərzində çatdırılma", checkout: "Ödənişə keç" },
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
    await host.click("Hand Coffee Grinder");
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

  it("gets to the checkout by keyboard alone", async (t) => {
    const host = await open(t);
    const place = (await host.titles()).indexOf("Hand Coffee Grinder");
    await host.tabTo(host.button("Not this", host.card("Hand Coffee Grinder")));
    await host.press("Enter");
    assert.equal(await host.focusedText(), (await host.titles()).slice(0, place + 1).at(-1));
    assert.match(await host.widget.getByRole("status").textContent(), /^Removed “Hand Coffee Grinder”/);

    if ((await host.focusedText()) !== HOODIE) {
      await host.widget.locator("h1").focus();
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
