// Hosts the widget as an MCP Apps client would: sandboxed, under its CSP, over the bridge.

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * @typedef {object} HostedWidget
 * @property {HTMLIFrameElement} frame
 * @property {{locale: string}} input The arguments of the call that it shows.
 * @property {object} result
 * @property {(params: any) => Promise<object>} callTool
 * @property {(url: URL) => void} visit
 */

/** @type {HostedWidget | undefined} */
let hosted;

/** @typedef {import("./mcp.js").WidgetResource} WidgetResource */

/** @param {WidgetResource} resource */
function withContentPolicy({ text, _meta }) {
  const { resourceDomains = [], connectDomains = [] } = _meta?.ui?.csp ?? {};
  const page = new DOMParser().parseFromString(text, "text/html");
  const policy = page.createElement("meta");
  policy.httpEquiv = "Content-Security-Policy";
  policy.content = [
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    `img-src data: ${resourceDomains.join(" ")}`,
    `connect-src ${connectDomains.join(" ") || "'none'"}`,
  ].join("; ");
  page.head.prepend(policy);
  return `<!doctype html>${page.documentElement.outerHTML}`;
}

/** Returns the frame to put on the page. @param {WidgetResource} resource @param {Omit<HostedWidget, "frame">} call */
export function hostWidget(resource, call) {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = withContentPolicy(resource);
  hosted = { frame, ...call };
  return frame;
}

/** @param {HostedWidget} widget @param {object} message */
function postToWidget({ frame }, message) {
  // A sandboxed frame has no origin to name.
  frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function currentTheme() {
  return darkScheme.matches ? "dark" : "light";
}

/** @param {string} displayMode */
export function setDisplayMode(displayMode) {
  document.body.classList.toggle("fullscreen", displayMode === "fullscreen");
  if (hosted)
    postToWidget(hosted, { method: "ui/notifications/host-context-changed", params: { displayMode } });
}

/** @param {HostedWidget} widget @param {string} method @param {any} params */
async function answerWidget(widget, method, params) {
  switch (method) {
    case "ui/initialize":
      return {
        protocolVersion: "2026-01-26",
        hostInfo: { name: "GiftGenius demo", version: "1" },
        hostCapabilities: { openLinks: {}, serverTools: {} },
        hostContext: {
          theme: currentTheme(),
          locale: widget.input.locale,
          displayMode: "inline",
          availableDisplayModes: ["inline", "fullscreen"],
        },
      };
    case "ui/request-display-mode":
      setDisplayMode(params.mode);
      return { mode: params.mode };
    case "tools/call":
      return widget.callTool(params);
    case "ui/open-link":
      if (!/^https?:\/\//i.test(params.url)) return { isError: true };
      widget.visit(new URL(params.url));
      return {};
    default:
      throw new Error(`${method} is not supported`);
  }
}

window.addEventListener("message", ({ source, data }) => {
  const widget = hosted;
  if (!widget || source !== widget.frame.contentWindow || data?.jsonrpc !== "2.0") return;
  const { id, method, params } = data;
  if (method === "ui/notifications/initialized") {
    postToWidget(widget, { method: "ui/notifications/tool-input", params: { arguments: widget.input } });
    postToWidget(widget, { method: "ui/notifications/tool-result", params: widget.result });
  } else if (method === "ui/notifications/size-changed") {
    widget.frame.style.height = `${params.height}px`;
  } else if (method && id !== undefined) {
    answerWidget(widget, method, params).then(
      (result) => postToWidget(widget, { id, result }),
      (error) => postToWidget(widget, { id, error: { code: -32603, message: error.message } }),
    );
  }
});

darkScheme.addEventListener("change", () => {
  const params = { theme: currentTheme() };
  if (hosted) postToWidget(hosted, { method: "ui/notifications/host-context-changed", params });
});
