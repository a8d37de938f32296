// Calls the tools through the host.

import { withAnswerId } from "../cards/clicks.js";
import { ToolFailure, answerOf } from "../cards/surface.js";
import { parseJson } from "../cards/view.js";
import { CONFIRMED_CALL_TIMEOUT_MS, askHost } from "./bridge.js";

/** Returns a result's answer, or throws its failure. @param {ToolResult} result */
export function readAnswer({ structuredContent, content, _meta }) {
  const body = structuredContent ?? parseJson(content?.find((block) => block.type === "text")?.text ?? "");
  return withAnswerId(answerOf(body), _meta?.["giftgenius/answerId"]);
}

/** @param {Call} call */
export async function callTool({ tool, arguments: args }) {
  const timeoutMs = tool === "create_gift_order" ? CONFIRMED_CALL_TIMEOUT_MS : undefined;
  const result = await askHost("tools/call", { name: tool, arguments: args }, timeoutMs).catch(() => {
    throw new ToolFailure("SERVICE_UNAVAILABLE", true);
  });
  return readAnswer(result);
}
