"""Starts one `giftgenius demo` on loopback for all tests, and runs the clients that are commands."""

import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
START_SECONDS = 60


@dataclass(frozen=True)
class Demo:
    binary: Path
    mcp_url: str
    grpc_address: str


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    binary = Path(os.environ.get("GIFTGENIUS_BIN", HERE / "../../target/debug/giftgenius")).resolve()
    folder = tmp_path_factory.mktemp("demo")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIFTGENIUS_")}
    # The sample shop takes no orders by itself, and so would lack a tool.
    environment["GIFTGENIUS_ORDERS_DATABASE"] = str(folder / "orders.db")
    log = folder / "log"
    command = [binary, "demo", "--grpc", "127.0.0.1:0", "--mcp", "127.0.0.1:0"]
    with log.open("wb") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not (urls := re.search(r"^MCP +(\S+)\ngRPC +http://(\S+)\n", log.read_text(errors="replace"), re.M)):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"the demo did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield Demo(binary, *urls.groups())
        assert server.poll() is None, f"the demo exited early:\n{log.read_text()}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def run(tmp_path):
    """Runs a client, with the pinned Node and none of the user's own settings, and checks its exit status."""
    path = os.pathsep.join([str(HERE / "node_modules/.bin"), os.environ["PATH"]])
    environment = {"PATH": path, "HOME": str(tmp_path), "NO_COLOR": "1"}

    def run(*command, succeeds=True):
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert (done.returncode == 0) == succeeds, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    return run


@pytest.fixture
def anyio_backend():
    return "asyncio"
