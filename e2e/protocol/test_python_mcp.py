"""The official Python client, which checks every successful result against its tool's output schema."""

import json

import pytest
from mcp import Client, StdioServerParameters

from calls import BUDGET, CALLS

pytestmark = pytest.mark.anyio


@pytest.fixture(params=[("legacy", "2025-11-25"), ("2026-07-28", "2026-07-28")], ids=lambda mode: mode[0])
async def client(request, demo):
    mode, revision = request.param
    async with Client(demo.mcp_url, mode=mode, validate_tool_results=True) as client:
        assert client.protocol_version == revision
        yield client


async def answer(client, tool, **changes):
    result = await client.call_tool(tool, CALLS[tool] | changes)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def test_lists_tools_that_all_have_an_output_schema(client):
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools if tool.output_schema] == [tool.name for tool in tools] == list(CALLS)


@pytest.mark.parametrize("tool", CALLS)
async def test_an_answer_fits_its_schema_and_an_emptied_one_does_not(client, tool):
    whole = await answer(client, tool)
    assert whole["ok"] is True

    rest = {} if whole == {"ok": True} else {"ok": True}
    emptied = (await client.call_tool(tool, CALLS[tool])).model_copy(update={"structured_content": rest})
    with pytest.raises(RuntimeError, match="Invalid structured content"):
        await client.session.validate_tool_result(tool, emptied)


async def test_a_profile_leads_to_gifts_within_the_budget(client):
    profile = await answer(client, "profile_to_segments")
    wishes = {key: profile[key] for key in ("segments", "avoid", "recipient")}
    items = (await answer(client, "recommend_gifts", **wishes))["items"]
    assert items
    assert all(item["price"] <= BUDGET["max"] and item["reason"] for item in items)


async def test_converted_prices_and_filters_fit_the_schema(client):
    budget = {"max": 2000, "currency": "UAH"}
    found = await answer(client, "recommend_gifts", budget=budget, locale="uk", country="UA", arriveWithinDays=20)
    assert found["items"][0]["budgetPrice"] <= budget["max"]


async def test_an_empty_list_with_relaxations_fits_the_schema(client):
    found = await answer(client, "recommend_gifts", budget={"max": 1, "currency": "USD"})
    assert found["items"] == []
    assert "budget.max" in [relaxation["field"] for relaxation in found["meta"]["relaxations"]]


async def test_a_failure_is_a_result_with_a_code(client):
    result = await client.call_tool("get_gift", {"giftId": "no-such-gift"})
    assert result.is_error
    assert json.loads(result.content[0].text)["error"]["code"] == "GIFT_NOT_FOUND"


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
async def test_the_adapter_alone_answers_on_stdio(demo, mode):
    adapter = StdioServerParameters(command=str(demo.binary), args=["mcp", "--upstream", demo.grpc_address])
    async with Client(adapter, mode=mode) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == list(CALLS)
        assert (await answer(client, "recommend_gifts"))["items"]
