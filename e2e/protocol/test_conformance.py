"""The official MCP conformance suite.

The scenarios left out need the suite's own fixture tools and resources, or an optional feature that the server
does not declare: sessions, prompts, completion, logging, subscriptions, tasks or skills.
"""

import re
from pathlib import Path

import pytest

BASELINE = Path(__file__).resolve().with_name("expected-failures.yaml")
COMMON = ["tools-list", "resources-list", "dns-rebinding-protection"]
SCENARIOS = {
    "2025-11-25": [*COMMON, "server-initialize", "ping"],
    "2026-07-28": [
        *COMMON,
        "server-stateless",
        # At the earlier revision this one needs a session, and checks nothing without.
        "server-sse-multiple-streams",
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "input-required-result-unsupported-methods",
    ],
}


@pytest.mark.parametrize(
    ("revision", "scenario"), [(revision, name) for revision, names in SCENARIOS.items() for name in names]
)
def test_scenario(demo, run, revision, scenario):
    options = ["--scenario", scenario, "--spec-version", revision, "--expected-failures", BASELINE]
    report = run("conformance", "server", "--url", demo.mcp_url, *options).stdout
    assert re.search(r"Passed: [1-9]", report), f"the scenario checked nothing:\n{report}"
