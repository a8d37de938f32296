// Runs in the browser: the smallest host that the official AppBridge allows.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.mountWidget = async ({ text, _meta }, hostContext) => {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; border: 0";
  document.body.append(frame);

  const capabilities = { openLinks: {}, serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "e2e", version: "1" }, capabilities, { hostContext });
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onopenlink = ({ url }) => window.openLink(url);
  bridge.onupdatemodelcontext = ({ content }) => {
    window.modelContext = content[0].text;
    return {};
  };
  bridge.onrequestdisplaymode = ({ mode }) => {
    (window.modeRequests ??= []).push(mode);
    return { mode };
  };
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));

  const policy = [
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    `img-src data: ${(_meta.ui.csp.resourceDomains ?? []).join(" ")}`,
  ].join("; ");
  frame.srcdoc = text.replace(
    "<head>",
    `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`,
  );
  await initialized;
  window.bridge = bridge;
};
