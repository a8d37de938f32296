// Calls the tools through the host, and reads their answers and failures.

class ToolFailure extends Error {
  /** @param {string} code @param {boolean} retryable */
  constructor(code, retryable) {
    super(code);
    this.code = code;
    this.retryable = retryable;
  }
}

/** @param {ToolResult} result */
function bodyOf(result) {
  if (result.structuredContent) return result.structuredContent;
  try {
    return JSON.parse(result.content?.find((block) => block.type === "text")?.text ?? "");
  } catch {
    return undefined;
  }
}

/** Returns a result's answer, or throws its failure. @param {ToolResult} result */
function readAnswer(result) {
  const body = bodyOf(result);
  if (!result.isError && body?.ok) return body;
  throw new ToolFailure(body?.error?.code ?? "UNKNOWN", body?.error?.retryable ?? true);
}

/** @param {ToolResult} result @returns {Listing} */
function readListing(result) {
  const { items, meta } = readAnswer(result);
  const view = result._meta?.["giftgenius/view"];
  if (!view || !Array.isArray(items)) throw new ToolFailure("UNKNOWN", false);
  return { items, meta, view };
}

/** @param {Call} call @returns {Promise<ToolResult>} */
async function callTool(call, timeoutMs = CALL_TIMEOUT_MS) {
  try {
    return await askHost("tools/call", { name: call.tool, arguments: call.arguments }, timeoutMs);
  } catch {
    throw new ToolFailure("SERVICE_UNAVAILABLE", true);
  }
}

/**
 * The idempotency keys of orders with no answer yet, by their arguments. Asking for the same order
 * again, even after leaving the gift and coming back, is a retry and must not make a second one.
 * @type {Map<string, string>}
 */
const unansweredOrders = new Map();

/** @param {Arguments} wanted @returns {Promise<Order>} */
async function placeOrder(wanted) {
  const intent = JSON.stringify(wanted);
  const idempotencyKey = unansweredOrders.get(intent) ?? randomKey();
  unansweredOrders.set(intent, idempotencyKey);
  const call = { tool: "create_gift_order", arguments: { ...wanted, idempotencyKey } };
  const { order } = readAnswer(await callTool(call, CONFIRMED_CALL_TIMEOUT_MS));
  unansweredOrders.delete(intent);
  return order;
}

function randomKey() {
  // crypto.randomUUID needs a secure context, which a host's frame may not be.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
