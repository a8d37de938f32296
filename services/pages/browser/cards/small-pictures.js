// Asks a platform's picture server for a smaller copy, by the forms that its own shops' pages use.

/** @param {number} width @param {number[]} offered */
function nextWidth(width, offered) {
  return offered.find((own) => own >= width) ?? offered.at(-1);
}

/** Each gives a pattern of addresses, and what to put in place of the match. @type {((width: number) => [RegExp, string])[]} */
const PATH_FORMS = [
  (w) => [/(\/\/static\.wixstatic\.com\/media\/([^/?]+))$/, `$1/v1/fit/w_${w},h_${w},q_85/$2`],
  (w) => [/(\/\/i\.etsystatic\.com\/.*\/il_)fullxfull/, `$1${nextWidth(w, [570, 794])}xN`],
  (w) => [/(\/\/i\.ebayimg\.com\/.*\/s-l)\d+/, `$1${nextWidth(w, [225, 500, 960])}`],
  (w) => [/(\/\/m\.media-amazon\.com\/images\/I\/[^/.]+)(?:\.[^/.]+)?(\.\w+)$/, `$1._SL${w}_$2`],
  (w) => [/(\.bigcommerce\.com\/.*\/images\/stencil\/)[^/]+/, `$1${w}x${w}`],
  (w) => [/(\/\/images\.prom\.ua\/\d+_)(?:w\d+_h\d+_)?/, w > 200 ? "$1w640_h640_" : "$1w200_h200_"],
];

/** The address itself, for a server that has no such copies. @param {string} address @param {number} width */
export function smallPicture(address, width) {
  if (!URL.canParse(address)) return address;
  const url = new URL(address);
  if (url.hostname === "cdn.shopify.com" || url.pathname.startsWith("/cdn/shop/")) {
    url.searchParams.set("width", String(width));
    return url.href;
  }
  if (url.hostname === "images.squarespace-cdn.com") {
    url.searchParams.set("format", `${nextWidth(width, [300, 500, 750, 1000])}w`);
    return url.href;
  }
  return PATH_FORMS.reduce((sized, form) => sized.replace(...form(width)), address);
}
