"""grpcurl, which knows the API only through reflection."""

import json

import pytest

SERVICES = [f"giftgenius.v1.{name}Service" for name in ("Catalog", "Order", "Recommender")]


@pytest.fixture
def call(demo, run):
    def call(method, request, **expected):
        return run("grpcurl", "-plaintext", "-d", json.dumps(request), demo.grpc_address, method, **expected)

    return call


def test_lists_the_services(demo, run):
    assert set(SERVICES) <= set(run("grpcurl", "-plaintext", demo.grpc_address, "list").stdout.split())


@pytest.mark.parametrize("service", ["", *SERVICES])
def test_is_healthy(call, service):
    assert json.loads(call("grpc.health.v1.Health/Check", {"service": service}).stdout) == {"status": "SERVING"}


def test_recommends_gifts(call):
    request = {"segments": ["coffee"], "budget": {"currency": "USD", "max": "50"}}
    assert json.loads(call("giftgenius.v1.RecommenderService/RecommendGifts", request).stdout)["items"]


def test_shows_a_failure(call):
    shown = call("giftgenius.v1.RecommenderService/GetGift", {"gift_id": "no-such-gift"}, succeeds=False).stderr
    assert "Code: NotFound" in shown
    assert "google.rpc.ErrorInfo" in shown
