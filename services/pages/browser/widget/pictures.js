// Fetches what a list leaves out because the model has no use for it: pictures, and facts about the shop.

import { withAnswerId } from "../cards/clicks.js";
import { callTool } from "./tools.js";

/** As many as `get_gift` gives a model. */
const MODELS_PICTURES = 12;

/** By gift id; `undefined` for a gift known to have none. @type {Map<string, string | undefined>} */
const pictureUrls = new Map();
/** @type {Shop | undefined} */
export let knownShop;

/** Nothing on a failure, since the cards work without it. @param {Arguments} args */
function askForPictures(args) {
  return callTool({ tool: "get_gift_pictures", arguments: args }).catch(() => undefined);
}

/** @param {Item[]} items */
export async function loadPictures(items) {
  // Where the host has dropped the list's id, the server tells it from the whole list.
  const lacksId = items.some(({ answerId }) => !answerId);
  const giftIds = items.map(({ id }) => id).filter((id) => lacksId || !pictureUrls.has(id));
  const answer = giftIds.length > 0 && (await askForPictures({ giftIds }));
  if (answer) {
    knownShop = answer.shop;
    withAnswerId({ items }, answer.answerId);
    for (const id of giftIds) pictureUrls.set(id, undefined);
    for (const { id, url } of answer.pictures) pictureUrls.set(id, url);
  }
  for (const item of items) item.image = pictureUrls.get(item.id);
}

/** @param {Gift} gift */
export async function loadGallery(gift) {
  const answer =
    gift.images.length === MODELS_PICTURES && (await askForPictures({ giftIds: [gift.id], all: true }));
  if (answer) gift.images = answer.pictures.map((/** @type {{url: string}} */ { url }) => url);
}
