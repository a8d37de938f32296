// A small shop with one of everything that the widget has to show.

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run, startServer } from "./server.js";

export const SHOP_URL = "https://shop.example.com";
export const MARKUP_TITLE = 'Coffee Mug 5 < 7 "&" <Limited>';

const PICTURES = {
  beans: "🫘",
  cup: "☕",
  hoodie: "🧥",
  laptop: "💻",
  dinosaur: "🦖",
  puzzle: "🧩",
  mat: "🧘",
};

/** As a marketplace's seller would write them. */
export const WORDY = {
  title:
    "Extra Thick Non-Slip Yoga Mat with Carrying Strap and Alignment Lines, 183 x 61 cm, for Pilates, Stretching and Home Workouts, Gift for Women and Men",
  description: `${"The closed-cell surface keeps its grip through a long class and wipes clean afterwards. ".repeat(12)}Made in Portugal.`,
};

// prettier-ignore
const PRODUCTS = [
  { id: 101, title: "Hand Coffee Grinder", price: 48, sale_price: 39, image: "beans", gallery: 14, brand: "Burr & Co",
    description: "Steel burrs and a walnut handle, for fresh coffee from espresso to French press." },
  { id: 102, title: "Pour-Over Coffee Set", price: 34.5, image: "cup" },
  { id: 103, title: MARKUP_TITLE, price: 14, image: "cup" },
  { id: 104, title: "Single-Origin Coffee Beans", price: 22, image: "broken" },
  { id: 105, title: "Stovetop Espresso Coffee Maker", price: 27 },
  { id: 106, title: "Online Coffee Brewing Course", price: 29, kind: "digital", image: "laptop" },
  { id: 1071, group_id: 107, title: "Coffee Lover's Hoodie", price: 42, options: "Size: M; Colour: Red", image: "hoodie" },
  { id: 1072, group_id: 107, price: 44, options: "Size: M; Colour: Blue" },
  { id: 1073, group_id: 107, price: 46, options: "Size: L; Colour: Blue", lead_days: 20 },
  { id: 1074, group_id: 107, price: 46, options: "Size: XL; Colour: Blue", stock: 0 },
  { id: 201, title: "Dinosaur Figure Set", price: 24, category: "Toys", min_age: 1, max_age: 8, image: "dinosaur" },
  { id: 202, title: "Wooden Dinosaur Puzzle", price: 16, category: "Toys", min_age: 1, max_age: 6, image: "puzzle" },
  { id: 203, title: "Dinosaur Skeleton Model Kit", price: 28, category: "Toys", min_age: 14, image: "dinosaur" },
  { id: 301, ...WORDY, price: 1249.99, sale_price: 1099.99, category: "Yoga", image: "mat" },
  // More variants than one answer holds, of which only the last is left.
  ...Array.from({ length: 400 }, (_, number) => ({ id: 4000 + number, group_id: 400, title: "Chess Club Badge", price: 6,
    category: "Chess", options: `Number: ${number + 1}`, stock: number === 399 ? 3 : 0 })),
];

const CONFIG = `
[shop]
name = "Example Gifts"
url = "${SHOP_URL}"

[currency]
catalog = "USD"
per_unit = { UAH = 41.5, AZN = 1.7, EUR = 0.9, PLN = 4 }

[[shipping]]
countries = ["US", "CA"]
min_days = 2
max_days = 5
cost = 6.50
free_from = 75
`;

const ORDERS_CONFIG = `
[orders]
database = "orders.db"
checkout = "shopify"
`;

function feed(picturesUrl, changes = {}) {
  const rows = PRODUCTS.map(({ gallery = 0, ...product }) => ({
    category: "Coffee",
    currency: "USD",
    ...product,
    ...changes[product.id],
    url: `${SHOP_URL}/p/${product.id}`,
    image: product.image && `${picturesUrl}/${product.image}.svg`,
    additional_image_link: Array.from(
      { length: gallery },
      (_, number) => `${picturesUrl}/cup.svg?${number}`,
    ).join(","),
  }));
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const quoted = (value = "") => `"${String(value).replaceAll('"', '""')}"`;
  const lines = rows.map((row) => columns.map((column) => quoted(row[column])).join(","));
  return [columns.join(","), ...lines, ""].join("\n");
}

/** Serves the shop's pictures and its site's pages, and at `/` a blank page for the host to live in. */
function serveAssets(pages, request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (pages.has(pathname)) {
    const { headers, body } = pages.get(pathname);
    return response.writeHead(200, headers).end(body);
  }
  if (request.url === "/") {
    return response.setHeader("Content-Type", "text/html").end('<!doctype html><body style="margin: 0">');
  }
  const name = pathname.slice(1, -".svg".length);
  if (!Object.hasOwn(PICTURES, name)) return response.writeHead(404).end();
  const hue = 25 + Object.keys(PICTURES).indexOf(name) * 60;
  response.setHeader("Content-Type", "image/svg+xml").end(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
      <rect width="100" height="100" fill="hsl(${hue} 60% 90%)"/>
      <text x="50" y="64" font-size="40" text-anchor="middle">${PICTURES[name]}</text>
    </svg>`,
  );
}

export async function startShop({ takesOrders, settings = "" }) {
  const folder = await mkdtemp(join(tmpdir(), "giftgenius-e2e-"));
  const pages = new Map();
  const assets = createServer((...exchange) => serveAssets(pages, ...exchange)).listen(0, "127.0.0.1");
  await once(assets, "listening");
  const assetsUrl = `http://127.0.0.1:${assets.address().port}`;
  let server;
  const stop = async () => {
    await server?.stop();
    assets.close();
    await rm(folder, { recursive: true });
  };

  const flags = ["--index", "index", "--config", "giftgenius.toml"];
  const reindex = async (changes) => {
    await writeFile(join(folder, "feed.csv"), feed(assetsUrl, changes));
    await run(["reindex", "feed.csv", ...flags], folder);
  };
  /** Publishes the feed with changes by row id, and waits until they show in a gift. */
  const publish = async (giftId, changes) => {
    const call = { name: "get_gift", arguments: { giftId } };
    const served = async () => JSON.stringify(await server.request("tools/call", call));
    const before = await served();
    await reindex(changes);
    for (let waits = 0; (await served()) === before; waits++) {
      if (waits === 100) throw new Error(`gift ${giftId} did not change`);
      await sleep(100);
    }
  };
  /** Changes a gift until the end of a test. */
  const change = async (test, giftId, changes) => {
    await publish(giftId, changes);
    test.after(() => publish(giftId, {}));
  };

  try {
    const web = `[web]\nallowed_origins = ["${assetsUrl}"]\ncalls_per_minute = 10_000\n`;
    await writeFile(
      join(folder, "giftgenius.toml"),
      CONFIG + web + settings + (takesOrders ? ORDERS_CONFIG : ""),
    );
    await reindex();
    server = await startServer(["serve", ...flags], folder);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    get url() {
      return server.url;
    },
    get consoleUrl() {
      return server.consoleUrl;
    },
    request: (...call) => server.request(...call),
    feed: (changes) => feed(assetsUrl, changes),
    report: async () => JSON.parse((await run(["report", "--json", ...flags], folder)).stdout),
    async restart() {
      await server.stop();
      server = await startServer(["serve", ...flags], folder);
    },
    assetsUrl,
    pages,
    change,
    stop,
  };
}
