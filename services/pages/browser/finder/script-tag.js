// The script tag that the finder stands in for, whose attributes are its options.

export const scriptTag = /** @type {HTMLScriptElement} */ (document.currentScript);
export const tagOptions = scriptTag.dataset;
