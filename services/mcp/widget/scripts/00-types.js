// The shapes that the server sends. These scripts are joined in name order and share one scope.
"use strict";

/**
 * @typedef {"en" | "uk" | "az"} Language
 * @typedef {"physical" | "digital" | "experience"} Kind
 * @typedef {{min?: number, max?: number, currency: string}} Budget
 * @typedef {{budget?: Budget, [name: string]: any}} Arguments
 * @typedef {{tool: string, arguments: Arguments}} Call
 * @typedef {{price: number, currency: string, listPrice?: number}} Priced
 * @typedef {{field: string, value?: any, candidates: number}} Relaxation
 * @typedef {{id: string, total: number, currency: string, checkoutUrl?: string}} Order
 * @typedef {{minDays: number, maxDays: number, cost: number, currency: string}} Delivery
 * @typedef {Priced & {id: string, title: string, options?: string, inStock: boolean, url?: string}} Variant
 */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} title
 * @property {string} reason
 * @property {number} price
 * @property {string} currency
 * @property {number} [listPrice]
 * @property {number} [budgetPrice] The price in the budget's currency, where that differs.
 * @property {string} [variantId]
 * @property {string} [url]
 * @property {Kind} [kind]
 */

/**
 * @typedef {object} Gift
 * @property {string} id
 * @property {string} title
 * @property {Kind} kind
 * @property {Variant[]} variants
 * @property {string} [description]
 * @property {string} [brand]
 * @property {string[]} [images]
 * @property {string} [url]
 */

/**
 * What the server tells the widget alone, beside a list of gifts.
 * @typedef {object} View
 * @property {string} tool
 * @property {Arguments} arguments The call as the server understood it, ready to send again.
 * @property {Record<string, string>} images Picture URLs by gift id.
 * @property {Language} language
 * @property {{name?: string, takesOrders: boolean}} shop
 * @property {string[]} [ageSegments] A minor's life stage, where the call had one in `segments` or `require`.
 */

/**
 * @typedef {object} Listing
 * @property {Item[]} items
 * @property {{advice?: string, categories?: string[], relaxations?: Relaxation[]}} meta
 * @property {View} view
 */

/**
 * @typedef {object} ToolResult
 * @property {boolean} [isError]
 * @property {{type: string, text?: string}[]} [content]
 * @property {any} [structuredContent]
 * @property {{"giftgenius/view"?: View}} [_meta]
 */

/**
 * @typedef {object} HostContext
 * @property {"light" | "dark"} [theme]
 * @property {string} [locale]
 * @property {{variables?: Record<string, string | undefined>}} [styles]
 */
