// A shop's own site, on another origin than the finder, with styles and a policy that would break a careless embed.

import { randomUUID } from "node:crypto";
import { after, before } from "node:test";
import { PHONE_WIDTH, inspect, launchBrowser, newPage } from "./browser.js";
import { SHOP_URL, startShop } from "./shop.js";
import { Shopper } from "./shopper.js";

export const PHONE = { viewport: { width: PHONE_WIDTH, height: 740 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1200, height: 800 } };

// A screen that is still loading may already have its heading.
const SETTLED_HEADING = '.stage[aria-busy="false"] .heading';

const SITE_STYLES = `
  :root { color-scheme: light dark; font-size: 10px; --text: hotpink; --accent: yellow; }
  body { margin: 0; font: 2rem Georgia, serif; letter-spacing: 2px; text-transform: uppercase; text-align: right; }
  button, input, h2, h3, p, ul, img, .card { display: none !important; }
  main > * { border: 9px solid red; line-height: 4; }`;

/** Starts a shop and a browser for the enclosing suite. Returns a function that opens a page with the tag in it. */
export function useSite(options) {
  let shop, browser;
  before(async () => {
    shop = await startShop(options);
    browser = await launchBrowser();
    shop.pages.set("/site.css", { headers: { "Content-Type": "text/css" }, body: SITE_STYLES });
  });
  after(() => Promise.all([browser?.close(), shop?.stop()]));

  return async (test, { attributes = "", lang = "en", url, ...device } = {}) => {
    const policy = [
      `default-src 'none'; style-src 'self'; img-src 'self'; script-src ${shop.url}; connect-src ${shop.url}`,
      "require-trusted-types-for 'script'",
    ];
    const path = `/${randomUUID()}`;
    shop.pages.set(path, {
      headers: { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policy.join("; ") },
      body: `<!doctype html><html lang="${lang}"><title>Gifts</title><link rel="stylesheet" href="/site.css">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <main><script src="${shop.url}/embed.js" ${attributes} async></script></main>`,
    });
    const page = await newPage(test, browser, { ...DESKTOP, ...device });
    await page.route(`${SHOP_URL}/**`, (route) =>
      route.fulfill({ contentType: "text/html", body: "The shop" }),
    );
    await page.goto(url?.(shop) ?? shop.assetsUrl + path);
    return new Visit(page, shop);
  };
}

class Visit extends Shopper {
  get root() {
    return this.page;
  }

  async idle() {
    await this.page.locator(SETTLED_HEADING).waitFor();
  }

  async search(sentence) {
    await this.page.getByRole("search").getByRole("textbox").fill(sentence);
    await this.press("Enter");
  }

  /** Waits for a screen, since history moves in its own time. */
  reaches(heading) {
    return this.page.locator(SETTLED_HEADING).getByText(heading).waitFor();
  }

  chips() {
    return this.page.locator(".chip").allTextContents();
  }

  tiles() {
    return this.page.locator(".tile:visible").allTextContents();
  }

  inspect(state) {
    return inspect(this.page, state);
  }
}
