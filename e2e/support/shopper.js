// What a shopper does with the cards, in the finder or in the widget.

import assert from "node:assert/strict";

/** A subclass gives `root`, the page or frame that holds the cards, and `idle`, which waits for them. */
export class Shopper {
  constructor(page, shop) {
    this.page = page;
    this.shop = shop;
  }

  button(name, scope = this.root) {
    return scope.getByRole("button", { name, exact: typeof name === "string" });
  }

  card(title) {
    return this.root.getByRole("article").filter({ has: this.button(title) });
  }

  titles() {
    return this.root.locator(".title").allTextContents();
  }

  /** Clicks a button, on a gift's card if one is named, and waits for what follows. */
  async click(name, title) {
    await this.button(name, title && this.card(title)).click();
    await this.idle();
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.idle();
  }

  async tabTo(target) {
    for (let presses = 0; presses < 60; presses++) {
      if (await target.evaluate((node) => node.matches(":focus"))) return;
      await this.page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reached ${target}`);
  }
}
