// Speaks the MCP Apps bridge: JSON-RPC with the host, over postMessage.

const CALL_TIMEOUT_MS = 30_000;
// The host may ask the shopper to confirm an order or a link before it answers.
export const CONFIRMED_CALL_TIMEOUT_MS = 120_000;

/** @type {Map<number, (reply: {result?: any, error?: {message: string}}) => void>} */
const awaitedReplies = new Map();
/** @type {Map<string, (params: any) => void>} */
const hostListeners = new Map();
let lastRequestId = 0;

/** @param {object} message */
function postToHost(message) {
  // A sandboxed frame cannot know its host's origin.
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
export function askHost(method, params, timeoutMs = CALL_TIMEOUT_MS) {
  const id = ++lastRequestId;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      awaitedReplies.get(id)?.({ error: { message: `${method} timed out` } });
    }, timeoutMs);
    awaitedReplies.set(id, ({ result, error }) => {
      clearTimeout(timer);
      awaitedReplies.delete(id);
      if (error) reject(new Error(error.message));
      else resolve(result);
    });
    postToHost({ id, method, params });
  });
}

/** @param {string} topic @param {object} [params] */
export function notifyHost(topic, params = {}) {
  postToHost({ method: `ui/notifications/${topic}`, params });
}

/** @param {string} topic @param {(params: any) => void} listener */
export function onHostNotification(topic, listener) {
  hostListeners.set(`ui/notifications/${topic}`, listener);
}

window.addEventListener("message", ({ source, data }) => {
  if (source !== window.parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params } = data;
  if (method === undefined) awaitedReplies.get(id)?.(data);
  else if (id === undefined) hostListeners.get(method)?.(params ?? {});
  else if (method === "ping" || method === "ui/resource-teardown") postToHost({ id, result: {} });
  else postToHost({ id, error: { code: -32601, message: "Method not found" } });
});
