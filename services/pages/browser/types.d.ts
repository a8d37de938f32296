// The shapes that the server sends, and those that the modules pass to each other.

type WordGroups = typeof import("../../../index-data/languages/en/pages.json");
type Words = WordGroups["cards"] & WordGroups["finder"] & WordGroups["preview"];
type Plural = Partial<Record<Intl.LDMLPluralRule, string>> & { other: string };
type Child = Node | string | false | null | undefined;

type Kind = "physical" | "digital" | "experience";
type Budget = { min?: number; max?: number; currency: string };
type Arguments = { budget?: Budget; [name: string]: any };
type Call = { tool: string; arguments: Arguments };
type Priced = { price: number; currency: string; listPrice?: number };
type Relaxation = { field: string; value?: any; segment?: string; name?: string; candidates: number };
type Shop = { name?: string; takesOrders: boolean };
type Order = { id: string; total: number; currency: string; checkoutUrl?: string; opensCart: boolean };
type Receipt = { order: Order; goods: string; url?: string };
type Delivery = { earliestDate: string; latestDate: string; cost: number; currency: string };
type Choices = {
  ages: number[];
  segments: { id: string; name: string }[];
  budgets: number[];
  currency: string;
};

interface Variant extends Priced {
  id: string;
  title: string;
  options?: string;
  inStock: boolean;
  maxDays?: number;
  url?: string;
}

interface Item extends Priced {
  id: string;
  title: string;
  reason: string;
  /** The price in the budget's currency, where that differs. */
  budgetPrice?: number;
  variantId?: string;
  url?: string;
  image?: string;
  kind?: Kind;
  /** Of the list that it came in. */
  answerId?: string;
}

interface Gift {
  id: string;
  title: string;
  kind: Kind;
  variants: Variant[];
  /** Where the variants that did not fit in the answer begin. */
  nextVariant?: number;
  description?: string;
  brand?: string;
  images: string[];
  url?: string;
}

interface Meta {
  totalCandidates: number;
  segmentsUsed: string[];
  segmentsIgnored?: string[];
  budget?: Budget;
  /** The occasion and filters as understood, without `excludeIds`. */
  criteria: Arguments;
  language: string;
  lifeStages?: string[];
  advice?: string;
  categories?: string[];
  relaxations?: Relaxation[];
  names?: Record<string, string>;
}

/** The call behind a list of gifts, as the server understood it and ready to send again. */
interface View extends Call {
  /** A minor's life stage, where the call had one in `segments` or `require`. */
  lifeStages: string[];
  /** The gifts shown so far on the way here. Those that the shopper dismissed are in `excludeIds`. */
  seen: string[];
}

interface Listing {
  items: Item[];
  meta: Meta;
  view: View;
  hasMore: boolean;
  deadlineUnchecked?: boolean;
}

/** What a screen shows. */
interface Place {
  view?: View;
  listing?: Listing;
  gift?: Gift;
  variant?: Variant;
  receipt?: Receipt;
  /** The finder's question. */
  step?: string;
  isQuiz?: boolean;
}

/** What the cards need of the finder or the assistant that they are in. */
interface Surface {
  /** Gives a tool's answer, or throws a ToolFailure. */
  call(call: Call): Promise<any>;
  shop(): Shop | undefined;
  /** Fills in the items' pictures and the shop, where a list lacks them. It never fails. */
  complete?(items: Item[]): Promise<void>;
  completeGallery?(gift: Gift): Promise<void>;
  /** Goes to an HTTP(S) address. */
  open(url: string): void;
  /** Whether a plain link would work here. */
  followsLinks: boolean;
  /** The shopper has gone on to a screen, from one that Back returns to. */
  advanced(screen: HTMLElement, from: HTMLElement): void;
  /** A screen has come into view, or what it shows has changed. */
  changed(screen: HTMLElement): void;
  back(): void;
  ordered?(order: Order, gift: Gift, variant: Variant, quantity: number): void;
  aboveList?(listing: Listing): Child;
  belowList?(): Child;
}

interface ToolResult {
  isError?: boolean;
  content?: { type: string; text?: string }[];
  structuredContent?: any;
  _meta?: Record<string, unknown>;
}

interface HostContext {
  theme?: "light" | "dark";
  locale?: string;
  styles?: { variables?: Record<string, string | undefined> };
  displayMode?: string;
  availableDisplayModes?: string[];
}
