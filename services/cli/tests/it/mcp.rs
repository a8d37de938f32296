//! The MCP endpoint over HTTP, inside `serve` and as an adapter of its own.

use giftgenius_index_data::{SAMPLE_CATALOG, SAMPLE_CONFIG};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{ADMIN_TOKEN, Proxy, Run, Server, Shop, assert_omits, eventually, item_ids};

#[derive(Deserialize)]
struct GoldenPrompts {
    prompt: Vec<Prompt>,
}

#[derive(Deserialize)]
struct Prompt {
    kind: String,
    text: String,
    tool: Option<String>,
    #[serde(default)]
    arguments: Value,
    #[serde(default)]
    expect: Vec<String>,
}

fn adapter(shop: &Shop, upstream: &str) -> Server {
    shop.command("mcp --http 0 --upstream").arg(upstream).serving()
}

fn chess() -> Value {
    json!({ "giftId": "chess" })
}

#[test]
fn the_golden_prompts_calls_work_on_the_sample_shop() {
    let golden: GoldenPrompts = toml::from_str(include_str!("../../../mcp/app/golden-prompts.toml")).unwrap();
    assert!(golden.prompt.len() >= 40);
    let shop = Shop::new(SAMPLE_CONFIG);
    shop.publish(SAMPLE_CATALOG);
    let server = shop.serve();
    let (mcp, mut faults) = (server.mcp(), Vec::new());
    for prompt in &golden.prompt {
        assert_eq!(prompt.tool.is_none(), prompt.kind == "negative", "{}", prompt.text);
        let Some(tool) = &prompt.tool else { continue };
        let answer = mcp.call(tool, prompt.arguments.clone());
        let text = answer.to_string();
        let is_expected = prompt.expect.iter().all(|part| text.contains(part.as_str()));
        if answer["ok"] != true || answer["items"] == json!([]) || !is_expected {
            faults.push(format!("{}\n  expected {:?}\n  got {text}", prompt.text, prompt.expect));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for tool in
        mcp.tool_names().into_iter().filter(|tool| !["get_gift_pictures", "record_click"].contains(&tool.as_str()))
    {
        assert!(golden.prompt.iter().any(|prompt| prompt.tool.as_ref() == Some(&tool)), "no prompt calls {tool}");
    }
}

#[test]
fn the_adapter_is_unavailable_while_the_service_is_down_and_then_recovers() {
    let shop = Shop::indexed("[orders]");
    let service = shop.serve();
    // The proxy keeps one address for a service that comes back on another port.
    let proxy = Proxy::to(service.url("grpc"));
    let adapter = adapter(&shop, &proxy.url);
    let mcp = adapter.mcp();
    let tools = mcp.tool_names();
    assert!(tools.iter().any(|tool| tool == "create_gift_order"));
    assert_eq!(mcp.status_of("/readyz"), 200);

    drop(service);
    proxy.cut();
    let failure = mcp.call("get_gift", chess());
    assert_eq!(failure["error"]["code"], "SERVICE_UNAVAILABLE");
    assert_eq!(failure["error"]["retryable"], true);
    assert_omits(&failure.to_string(), &["127.0.0.1"]);
    assert_eq!((mcp.status_of("/readyz"), mcp.status_of("/healthz")), (503, 200));
    assert_eq!(mcp.tool_names(), tools);

    let service = shop.serve();
    proxy.lead_to(service.url("grpc"));
    eventually("the adapter answers again", || mcp.call("get_gift", chess())["gift"]["title"] == "Wooden Chess Set");
}

#[test]
fn foreign_origins_and_hosts_are_refused() {
    let shop = Shop::indexed("[mcp]\nallowed_hosts = ['gifts.example.com']\nallowed_origins = ['https://example.org']");
    let server = shop.serve();
    let cases = [
        ("origin", "https://foreign.example", 403),
        ("origin", "https://gifts.example.com.foreign.example", 403),
        ("origin", "null", 403),
        ("origin", "https://chatgpt.com", 200),
        ("origin", "https://example.org", 200),
        ("host", "foreign.example", 403),
        ("host", "gifts.example.com", 200),
    ];
    for (header, value, expected) in cases {
        let (status, body) = server.mcp().post("/mcp", &[(header, value)], "tools/list", json!({}));
        assert_eq!(status, expected, "{header}: {value} got {body}");
    }
}

#[test]
fn a_shopper_over_the_limit_is_refused_and_others_are_not() {
    let shop = Shop::indexed("[mcp]\nshopper_calls_per_minute = 1");
    let server = shop.serve();
    let mcp = server.mcp();
    assert_eq!(mcp.call_as("eager", "get_gift", chess())["ok"], true);
    let failure = mcp.call_as("eager", "get_gift", chess());
    assert_eq!(failure["error"]["code"], "RATE_LIMITED");
    assert_eq!(failure["error"]["retryable"], true);
    assert_eq!(mcp.call_as("patient", "get_gift", chess())["ok"], true);
}

#[test]
fn admin_calls_and_features_that_are_off_cannot_be_reached() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let (mcp, bearer) = (server.mcp(), format!("Bearer {ADMIN_TOKEN}"));
    assert_eq!(
        mcp.tool_names(),
        ["profile_to_segments", "recommend_gifts", "similar_gifts", "get_gift", "get_gift_pictures", "record_click"]
    );
    for tool in ["delete_gifts", "DeleteGifts", "list_orders", "create_gift_order"] {
        let response = mcp.rpc("tools/call", json!({ "name": tool, "arguments": chess() }));
        assert_eq!(response["error"]["code"], -32602, "{response}");
    }
    for path in ["/giftgenius.v1.CatalogService/DeleteGifts", "/giftgenius.v1.OrderService/ListOrders", "/metrics"] {
        assert_eq!(mcp.post(path, &[("authorization", bearer.as_str())], "", json!({})).0, 404, "{path}");
    }
}

#[test]
fn logs_share_a_request_id_and_hold_nothing_that_a_shopper_wrote() {
    let shop = Shop::indexed("[orders]\n[log]\nlevel = 'debug'");
    let service = shop.serve();
    let adapter = adapter(&shop, service.url("grpc"));
    let mcp = adapter.mcp();
    assert_eq!(mcp.call("profile_to_segments", json!({ "description": "my aunt Zzprivate loves chess" }))["ok"], true);
    let search = json!({ "segments": ["chess", "zzprivate"], "budget": { "max": 50, "currency": "USD" } });
    assert_eq!(item_ids(&mcp.call("recommend_gifts", search)), ["chess"]);
    for (email, is_valid) in [("zzprivate@", false), ("zzprivate@example.com", true)] {
        let order = json!({ "giftId": "course", "deliveryEmail": email, "message": "For Zzprivate" });
        assert_eq!(mcp.call_as("zzprivate-id", "create_gift_order", order)["ok"], is_valid);
    }
    mcp.call("get_gift", json!({ "giftId": "zzprivate" }));

    let relayed = adapter.process.wait_for_event("tool", "get_gift");
    let answered = service.process.wait_for_event("request_id", relayed["request_id"].as_str().unwrap());
    assert_eq!(answered["method"], "GetGift");
    assert_eq!(answered["outcome"], "GIFT_NOT_FOUND");
    assert_omits(&(adapter.process.log() + &service.process.log()).to_lowercase(), &["zzprivate", ADMIN_TOKEN]);
}

#[test]
fn an_age_beside_the_recipient_is_read() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let found = |mut arguments: serde_json::Value| {
        arguments["segments"] = json!(["coffee"]);
        arguments["budget"] = json!({ "max": 50, "currency": "USD" });
        server.mcp().call("recommend_gifts", arguments)["items"].as_array().unwrap().len()
    };
    assert_eq!(found(json!({ "age": 4, "recipient": { "relationship": "child" } })), 0);
    assert_eq!(found(json!({ "age": 4, "recipient": { "age": 40 } })), 2);
}
