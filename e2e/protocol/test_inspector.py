"""The MCP Inspector, which is built on the official TypeScript client."""

import json

import pytest

from calls import CALLS


@pytest.fixture(params=["legacy", "modern"])
def inspector(request, demo, run):
    return lambda *options: run("mcp-inspector", "--cli", demo.mcp_url, "--protocol-era", request.param, *options)


def test_lists_tools_whose_schemas_are_portable(inspector):
    listed = inspector("--method", "tools/list", "--strict")
    assert [tool["name"] for tool in json.loads(listed.stdout)["tools"]] == list(CALLS)
    # Only errors change the exit status; warnings go here.
    assert listed.stderr == ""


def test_finds_the_widget(inspector):
    tools = map(json.loads, inspector("--method", "tools/list", "--app-info").stdout.splitlines())
    types = {tool["toolName"]: tool.get("resourceMimeType") for tool in tools}
    assert types["recommend_gifts"] == types["similar_gifts"] == "text/html;profile=mcp-app"


@pytest.mark.parametrize("tool", CALLS)
def test_calls(inspector, tool):
    called = inspector("--method", "tools/call", "--tool-name", tool, "--tool-args-json", json.dumps(CALLS[tool]))
    assert json.loads(called.stdout)["structuredContent"]["ok"] is True
