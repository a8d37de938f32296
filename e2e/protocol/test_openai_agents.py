"""The OpenAI Agents SDK, as far as it goes without a model."""

import json

import pytest
from agents import Agent, RunContextWrapper, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp

from calls import CALLS

pytestmark = pytest.mark.anyio
# Traces would be sent to OpenAI.
set_tracing_disabled(True)


@pytest.fixture
async def server(demo):
    async with MCPServerStreamableHttp(params={"url": demo.mcp_url}) as server:
        yield server


async def test_an_agent_gets_the_instructions_and_every_tool(server):
    agent = Agent(name="Gifts", instructions=server.session.instructions, mcp_servers=[server])
    assert "profile_to_segments" in agent.instructions
    assert [tool.name for tool in await agent.get_all_tools(RunContextWrapper(None))] == list(CALLS)


async def test_the_text_alone_holds_the_gifts(server):
    # By default the SDK shows a model the text and not the structured content.
    result = await server.call_tool("recommend_gifts", CALLS["recommend_gifts"])
    items = json.loads(result.content[0].text)["items"]
    assert items
    assert all(item["title"] and item["price"] and item["url"] for item in items)
