import assert from "node:assert/strict";
import { it } from "node:test";
import { smallPicture } from "../../services/pages/browser/cards/small-pictures.js";

it("asks each platform's picture server for a small copy, and leaves other addresses alone", () => {
  const cases = {
    "cdn.shopify.com/s/files/1/a.jpg?v=7": "cdn.shopify.com/s/files/1/a.jpg?v=7&width=500",
    "shop.example.com/cdn/shop/files/a.jpg?width=2000": "shop.example.com/cdn/shop/files/a.jpg?width=500",
    "images.squarespace-cdn.com/content/v1/a.jpg": "images.squarespace-cdn.com/content/v1/a.jpg?format=500w",
    "static.wixstatic.com/media/a~mv2.jpg":
      "static.wixstatic.com/media/a~mv2.jpg/v1/fit/w_500,h_500,q_85/a~mv2.jpg",
    "i.etsystatic.com/1/r/il/2/3/il_fullxfull.3_a.jpg": "i.etsystatic.com/1/r/il/2/3/il_570xN.3_a.jpg",
    "i.ebayimg.com/images/g/a/s-l1600.jpg": "i.ebayimg.com/images/g/a/s-l500.jpg",
    "m.media-amazon.com/images/I/a._AC_SL1500_.jpg": "m.media-amazon.com/images/I/a._SL500_.jpg",
    "cdn11.bigcommerce.com/s-a/images/stencil/original/b.jpg":
      "cdn11.bigcommerce.com/s-a/images/stencil/500x500/b.jpg",
    "images.prom.ua/12_a.jpg": "images.prom.ua/12_w640_h640_a.jpg",
    "img.example.com/il_fullxfull.jpg": "img.example.com/il_fullxfull.jpg",
  };
  for (const [full, small] of Object.entries(cases))
    assert.equal(smallPicture(`https://${full}`, 500), `https://${small}`);
});
