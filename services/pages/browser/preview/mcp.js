// A minimal MCP client for the stateless endpoint.

const REQUEST_TIMEOUT_MS = 20_000;
let lastRequestId = 0;

/** @param {string} method @param {object} params @returns {Promise<any>} */
export async function askServer(method, params) {
  const response = await fetch("/mcp", {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: ++lastRequestId, method, params }),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const { result, error } = await response.json();
  if (error) throw new Error(error.message);
  return result;
}

/** @typedef {{text: string, _meta?: {ui?: {csp?: Record<string, string[] | undefined>}}}} WidgetResource */

/** Finds a tool's widget the way any host does. @param {string} toolName @returns {Promise<WidgetResource>} */
export async function fetchWidget(toolName) {
  /** @type {{tools: {name: string, _meta?: any}[]}} */
  const { tools } = await askServer("tools/list", {});
  const uri = tools.find(({ name }) => name === toolName)?._meta.ui.resourceUri;
  const { contents } = await askServer("resources/read", { uri });
  return contents[0];
}
