// Hosts the widget as a chat client would, and records what it asks for.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { PHONE_WIDTH, launchBrowser, newPage, settled } from "./browser.js";
import { startShop } from "./shop.js";
import { Shopper } from "./shopper.js";

const CHAT_WIDTH = 760;
/** The narrowest at which cards are tiles. */
const TILES_WIDTH = 620;
const HOST_SCRIPT = buildSync({
  entryPoints: [join(import.meta.dirname, "host-page.js")],
  bundle: true,
  write: false,
}).outputFiles[0].text;

export const COFFEE = {
  segments: ["coffee"],
  budget: { min: 0, max: 50, currency: "USD" },
  locale: "en-US",
  occasion: "birthday",
};

/** A failure that a healthy server cannot be asked to give. */
export function failure(code, retryable) {
  const text = JSON.stringify({ ok: false, error: { code, message: "for the model", retryable } });
  return { isError: true, content: [{ type: "text", text }] };
}

/** Starts a shop and a browser for the enclosing suite. Returns a function that opens a widget. */
export function useShop(options) {
  let shop, browser;
  before(async () => {
    shop = await startShop(options);
    browser = await launchBrowser();
  });
  after(() => Promise.all([browser?.close(), shop?.stop()]));

  /** With `null` for arguments, the widget is left waiting for its first answer. */
  return async (test, args = COFFEE, display = { displayMode: "fullscreen" }) => {
    const page = await newPage(test, browser, { viewport: { width: CHAT_WIDTH, height: 600 } });
    const host = new Host(page, shop);
    await host.mount(display);
    if (args) await host.recommend(args);
    return host;
  };
}

class Host extends Shopper {
  /** The tool calls that the shopper caused, each with its `result`. */
  calls = [];
  /** The arguments of each call for pictures. */
  pictureCalls = [];
  /** The same for each click that is counted. */
  clicks = [];
  links = [];
  refusesLinks = false;
  /** Takes over the next tool call; its argument forwards the call to the server. */
  interceptNext = null;
  /** The same for every call for pictures. */
  interceptPictures = (forward) => forward();
  #shopper = randomUUID();

  get root() {
    return this.widget;
  }

  async mount(display) {
    const { tools } = await this.shop.request("tools/list", {});
    const uri = tools.find(({ name }) => name === "recommend_gifts")._meta.ui.resourceUri;
    [this.resource] = (await this.shop.request("resources/read", { uri })).contents;

    await this.page.exposeFunction("callTool", async ({ name, arguments: args }) => {
      if (name === "get_gift_pictures") {
        this.pictureCalls.push(args);
        return this.interceptPictures(() => this.callServer(name, args));
      }
      if (name === "record_click") {
        this.clicks.push(args);
        return this.callServer(name, args);
      }
      const intercept = this.interceptNext ?? ((forward) => forward());
      this.interceptNext = null;
      const call = { name, arguments: args };
      this.calls.push(call);
      call.result = await intercept(() => this.callServer(name, args));
      return call.result;
    });
    await this.page.exposeFunction("openLink", (url) => {
      this.links.push(url);
      return { isError: this.refusesLinks };
    });
    await this.page.goto(this.shop.assetsUrl);
    await this.page.addScriptTag({ content: HOST_SCRIPT });
    await this.page.evaluate(
      ([resource, display]) => window.mountWidget(resource, { theme: "light", locale: "en-US", ...display }),
      [this.resource, display],
    );
    [this.widget] = this.page.mainFrame().childFrames();
  }

  /** Like some real hosts, this one never passes on a result's `_meta`. */
  async callServer(name, args) {
    const result = await this.shop.request("tools/call", {
      name,
      arguments: args,
      _meta: { "openai/subject": this.#shopper },
    });
    delete result._meta;
    return result;
  }

  /** Delivers the model's call and its result, by default the server's. */
  async recommend(args, result) {
    result ??= await this.callServer("recommend_gifts", args);
    await this.bridge("sendToolInput", { arguments: args });
    await this.show(result);
  }

  /** Delivers a result alone. */
  async show(result) {
    await this.bridge("sendToolResult", result);
    await this.widget.locator(".cards, .empty, .notice").waitFor();
    await settled(this.widget);
  }

  bridge(method, params) {
    return this.page.evaluate(([method, params]) => window.bridge[method](params), [method, params]);
  }

  get lastCall() {
    return this.calls.at(-1);
  }

  /** Waits until the widget has told the model something that includes a text. */
  async modelContext(text) {
    await this.page.waitForFunction((text) => window.modelContext?.includes(text), text);
    return JSON.parse(await this.page.evaluate(() => window.modelContext));
  }

  heading() {
    return this.widget.locator(".heading").textContent();
  }

  focusedText() {
    return this.widget.evaluate(() => document.activeElement.textContent);
  }

  async idle() {
    await this.widget.locator('.stage[aria-busy="false"]').waitFor();
    await settled(this.widget);
  }

  async nextLink() {
    for (let waits = 0; waits < 200 && this.links.length === 0; waits++) await sleep(25);
    assert.ok(this.links.length, "no link was opened");
    return new URL(this.links.shift());
  }

  /** Checks that this state fits each width and, with SCREENSHOTS set, saves it in every look. */
  async inspect(state) {
    for (const [size, width] of Object.entries({
      phone: PHONE_WIDTH,
      narrow: TILES_WIDTH,
      wide: CHAT_WIDTH,
    })) {
      await this.page.setViewportSize({ width, height: 600 });
      await this.widget.waitForFunction((width) => innerWidth === width, width);
      await settled(this.widget);
      const contentWidth = await this.widget.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(contentWidth <= width, `${state} scrolls sideways at ${width} px`);
      const clipped = await this.widget
        .locator(".card, .offer, .refinements")
        .evaluateAll((nodes) =>
          nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent),
        );
      assert.deepEqual(clipped, [], `${state} is clipped at ${width} px`);
      if (process.env.SCREENSHOTS) await this.#saveThemes(`${state}-${size}`, width);
    }
  }

  async #saveThemes(name, width) {
    // Chromium does not paint the part of a sandboxed frame that is out of view.
    await this.page.setViewportSize({ width, height: await this.widget.evaluate(() => innerHeight) });
    for (const theme of ["dark", "light"]) {
      await this.bridge("sendHostContextChange", { theme });
      await this.widget.locator(`html[data-theme="${theme}"]`).waitFor();
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${theme}.png`) });
    }
  }
}
