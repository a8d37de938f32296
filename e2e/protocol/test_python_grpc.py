"""A client that grpcio-tools generates from `proto/`, as another service would."""

import importlib
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import grpc
import pytest
from google.rpc.error_details_pb2 import BadRequest, ErrorInfo
from grpc_status import rpc_status

PROTO = Path(__file__).resolve().parents[2] / "proto"
DEADLINE_SECONDS = 30


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    options = [f"--proto_path={PROTO}", f"--python_out={folder}", f"--grpc_python_out={folder}"]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *PROTO.rglob("*.proto")], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("giftgenius.v1.recommender_service_pb2")


@pytest.fixture
def recommender(demo, messages):
    stubs = importlib.import_module("giftgenius.v1.recommender_service_pb2_grpc")
    with grpc.insecure_channel(demo.grpc_address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        yield stubs.RecommenderServiceStub(channel)


def refusal(call, request):
    with pytest.raises(grpc.RpcError) as raised:
        call(request, timeout=DEADLINE_SECONDS)
    return raised.value


def detail(error, kind):
    found = kind()
    assert any(packed.Unpack(found) for packed in rpc_status.from_call(error).details), f"no {kind.__name__}"
    return found


def test_recommends_gifts(recommender, messages):
    segments = ["football_fan", "board_games"]
    request = messages.RecommendGiftsRequest(segments=segments, budget={"currency": "USD", "max": "50"}, limit=5)
    items = recommender.RecommendGifts(request, timeout=DEADLINE_SECONDS).items
    assert len(items) == 5
    assert all(item.price.currency == "USD" and Decimal(item.price.amount) <= 50 for item in items)
    assert {segment for item in items for segment in item.matched_segments} == set(segments)


def test_a_bad_request_names_its_field(recommender, messages):
    error = refusal(recommender.RecommendGifts, messages.RecommendGiftsRequest(limit=51))
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert detail(error, ErrorInfo).reason == "VALIDATION_ERROR"
    assert [violation.field for violation in detail(error, BadRequest).field_violations] == ["limit"]


def test_an_unknown_gift_has_a_reason(recommender, messages):
    error = refusal(recommender.GetGift, messages.GetGiftRequest(gift_id="no-such-gift"))
    assert error.code() == grpc.StatusCode.NOT_FOUND
    info = detail(error, ErrorInfo)
    assert (info.domain, info.reason) == ("giftgenius", "GIFT_NOT_FOUND")
