// Runs the real binary on loopback and talks MCP to it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const BINARY = resolve(process.env.GIFTGENIUS_BIN ?? `${import.meta.dirname}/../../target/debug/giftgenius`);
const START_TIMEOUT_MS = 60_000;

export function run(args, cwd) {
  return promisify(execFile)(BINARY, args, { cwd });
}

async function freeAddresses(count) {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const addresses = listeners.map((listener) => `127.0.0.1:${listener.address().port}`);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return addresses;
}

/** Starts `serve` or `demo`, and waits until it is ready. */
export async function startServer(args, cwd) {
  const [grpc, mcp, staff] = await freeAddresses(3);
  const url = `http://${mcp}`;
  const web = args[0] === "serve" ? ["--web", mcp] : [];
  const child = spawn(BINARY, [...args, "--grpc", grpc, "--mcp", mcp, "--console", staff, ...web], {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  await once(child, "spawn");
  const closed = once(child, "close");
  const stop = async () => {
    if (child.exitCode !== null) console.error(`giftgenius exited early:\n${log}`);
    child.kill();
    await closed;
  };

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await fetch(`${url}/readyz`).catch(() => null))?.ok) {
    if (child.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`giftgenius ${args[0]} did not become ready:\n${log}`);
    }
    await sleep(100);
  }
  return {
    url,
    consoleUrl: `http://${staff}`,
    stop,
    request: (method, params) => request(url, method, params),
  };
}

async function request(url, method, params) {
  const response = await fetch(`${url}/mcp`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  if (!response.ok) throw new Error(`${method}: HTTP ${response.status}: ${await response.text()}`);
  const { result, error } = await response.json();
  if (error) throw new Error(`${method}: ${error.message}`);
  return result;
}
