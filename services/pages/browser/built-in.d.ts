// What the build puts into each page's script.

/** By language. A page has only its own groups of words. */
export const WORDS: Record<string, Words>;
export const STYLES: string;
/** The finder's alone. The server fills it in. */
export const SHOP: {
  name: string;
  url: string;
  language: string;
  currency: string;
  countries: string[];
  takesOrders: boolean;
  accent: string | null;
  font: string | null;
  isSample: boolean;
};
