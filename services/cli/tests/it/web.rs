//! The JSON API and the finder's pages. `e2e/` drives the finder itself.

use serde_json::{Value, json};

use crate::support::{Proxy, Run, Shop, assert_mentions, assert_omits, item_ids};

const JSON: (&str, &str) = ("content-type", "application/json");
const SHOP: &str = "[shop]\nname = 'Gifts <&> \"Co\"'\nurl = 'https://shop.example.com/en/'\n";
const SHIPPING: &str = "[[shipping]]\ncountries = ['US']\nmin_days = 3\nmax_days = 5\n";
const PICTURED: &str = "id,title,price,currency,image\n\
    mug,Coffee Mug,12,USD,https://img.example.com/mug.jpg\n\
    mill,Coffee Grinder,39,USD,https://img.example.com/mill.jpg\n";

fn code(answer: &Value) -> &str {
    answer["error"]["code"].as_str().unwrap_or("none")
}

#[test]
fn a_tool_answers_as_over_mcp_and_with_pictures() {
    let shop = Shop::new("");
    shop.publish(PICTURED);
    let server = shop.serve();
    let request = json!({ "segments": ["coffee"], "budget": { "max": 50, "currency": "USD" } });
    let (status, mut answer) = server.web().tool("recommend_gifts", request.clone());
    assert_eq!((status, &answer["meta"]["names"]), (200, &json!({ "coffee": "coffee" })));
    for item in answer["items"].as_array_mut().unwrap() {
        let image = item.as_object_mut().unwrap().shift_remove("image").unwrap();
        assert_eq!(image, format!("https://img.example.com/{}.jpg", item["id"].as_str().unwrap()));
    }
    assert_eq!(answer["items"], server.mcp().call("recommend_gifts", request)["items"]);
    assert!(server.mcp().rpc("tools/call", json!({ "name": "find", "arguments": {} }))["error"].is_object());
}

#[test]
fn a_deadline_counts_only_the_working_days() {
    // Whatever today is, the fifth Monday from now is 29 to 35 days away.
    let shop = Shop::indexed(&format!("{SHIPPING}working_days = ['mon']"));
    let server = shop.serve();
    let within = |days| server.web().tool("find", json!({ "text": "chess", "arriveWithinDays": days })).1;
    assert!(item_ids(&within(28)).is_empty());
    assert_eq!(item_ids(&within(35)), ["chess"]);
}

#[test]
fn find_reads_a_sentence_whose_parts_the_arguments_overrule() {
    let shop = Shop::indexed(SHIPPING);
    let server = shop.serve();
    let find = |arguments| server.web().tool("find", arguments).1;
    let text = "my dad, 60, loves coffee, under $25";
    let answer = find(json!({ "text": text }));
    assert_eq!(item_ids(&answer), ["press"]);
    assert_eq!(
        answer["meta"]["criteria"]["recipient"],
        json!({ "age": 60, "relationship": "parent", "gender": "male" })
    );
    assert_eq!(item_ids(&find(json!({ "text": text, "budget": { "max": 40 }, "excludeIds": ["press"] }))), ["grinder"]);

    let hurried = find(json!({ "text": "he loves coffee and I need it in 2 days" }));
    assert_eq!(hurried["meta"]["relaxations"][0], json!({ "field": "arriveWithinDays", "value": 5, "candidates": 2 }));
    assert_eq!(find(json!({ "text": "Тато любить каву" }))["meta"]["language"], "uk");
    assert_eq!(find(json!({ "text": "Тато любить каву", "locale": "en" }))["meta"]["language"], "en");
    assert!(find(json!({ "text": "for my aunt" }))["question"].is_string());
    assert_eq!(code(&find(json!({ "text": "coffee, up to 20 euros" }))), "CURRENCY_UNSUPPORTED");
}

#[test]
fn a_deadline_that_cannot_be_checked_is_said_to_be_so() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let (_, answer) = server.web().tool("find", json!({ "text": "she loves chess, I need it by tomorrow" }));
    assert_eq!((item_ids(&answer), &answer["deadlineUnchecked"]), (vec!["chess"], &json!(true)));
}

#[test]
fn the_command_line_takes_budget_and_language_from_the_sentence() {
    let shop = Shop::indexed("");
    let answer = shop.command("recommend").arg("Мама любить каву, до 25 доларів").json();
    assert_eq!((item_ids(&answer), &answer["meta"]["language"]), (vec!["press"], &json!("uk")));
}

#[test]
fn choices_are_only_those_in_stock() {
    let shop = Shop::new("");
    shop.publish("id,title,price,currency,stock\na,Coffee Grinder,39,USD,1\nb,Cork Yoga Mat,60,USD,0\n");
    let (_, choices) = shop.serve().web().tool("list_choices", json!({}));
    assert_eq!(choices["segments"], json!([{ "id": "coffee", "name": "coffee", "gifts": 1 }]));
    assert_eq!((&choices["budgets"], &choices["currency"]), (&json!([50]), &json!("USD")));
    assert!(choices["ages"].as_array().unwrap().iter().all(|age| age.as_u64() >= Some(13)));
}

#[test]
fn each_failure_has_the_tools_body_and_a_fitting_status() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let web = server.web();
    for (tool, arguments, wanted) in [
        ("find", json!({ "limit": 99 }), (400, "VALIDATION_ERROR")),
        ("find", json!({ "text": "a".repeat(4_001) }), (400, "VALIDATION_ERROR")),
        ("find", json!(["coffee"]), (400, "VALIDATION_ERROR")),
        ("get_gift", json!({ "giftId": "none" }), (404, "GIFT_NOT_FOUND")),
        ("create_gift_order", json!({ "giftId": "beans" }), (409, "OUT_OF_STOCK")),
        ("create_gift_order", json!({ "giftId": "chess", "expectedPrice": 1 }), (409, "PRICE_CHANGED")),
        ("estimate_delivery", json!({ "giftId": "chess", "country": "US" }), (404, "NOT_CONFIGURED")),
        ("nothing", json!({}), (404, "NOT_CONFIGURED")),
    ] {
        let (status, answer) = web.tool(tool, arguments);
        assert_eq!((status, code(&answer)), wanted, "{tool}: {answer}");
    }
    // Another site's form can send these without asking first.
    let order = r#"{"giftId": "chess"}"#;
    for (method, headers, body, wanted) in [
        ("POST", [("content-type", "text/plain")], order, 415),
        ("POST", [JSON], "{", 400),
        ("PUT", [JSON], order, 405),
    ] {
        let response = web.send(method, "/v1/create_gift_order", &headers, body);
        let answer: Value = serde_json::from_slice(response.body()).unwrap();
        assert_eq!((response.status().as_u16(), code(&answer)), (wanted, "VALIDATION_ERROR"));
    }
}

#[test]
fn the_shops_origin_and_those_listed_are_admitted() {
    let shop = Shop::indexed(&format!("{SHOP}[web]\nallowed_origins = ['https://Blog.example.org/gifts']"));
    let server = shop.serve();
    for (origin, is_admitted) in [
        ("https://shop.example.com", true),
        ("https://www.shop.example.com", true),
        ("https://blog.example.org", true),
        ("http://shop.example.com", false),
        ("https://shop.example.com.example.org", false),
        ("null", false),
    ] {
        let asking = [("origin", origin), ("access-control-request-method", "POST")];
        let calling = [("origin", origin), JSON];
        for response in [
            server.web().send("OPTIONS", "/v1/find", &asking, ""),
            server.web().send("POST", "/v1/get_gift", &calling, "{}"),
        ] {
            let admitted = response.headers().get("access-control-allow-origin");
            assert_eq!(admitted.is_some_and(|own| own == origin), is_admitted, "{origin}");
            assert!(!response.headers().contains_key("set-cookie"));
        }
    }
}

#[test]
fn an_address_over_its_limit_is_refused_and_others_are_not() {
    let shop = Shop::indexed("[web]\ncalls_per_minute = 1");
    let server = shop.serve();
    let from = |address| server.web().send("POST", "/v1/find", &[JSON, ("x-forwarded-for", address)], "{}");
    assert_eq!(from("203.0.113.1").status(), 200);
    let refused = from("203.0.113.1");
    assert_eq!((refused.status().as_u16(), refused.headers().contains_key("retry-after")), (429, true));
    assert_eq!(from("203.0.113.2").status(), 200);
    assert!((0..3).all(|_| server.mcp().call("get_gift", json!({ "giftId": "chess" }))["ok"] == true));
}

#[test]
fn the_document_has_each_tool_that_is_on_and_the_shops_name_stays_text() {
    let shop = Shop::indexed(&format!("{SHOP}[orders]"));
    let server = shop.serve();
    let document: Value = serde_json::from_str(&server.web().get("/v1/openapi.json").unwrap().1).unwrap();
    let paths: Vec<&str> = document["paths"].as_object().unwrap().keys().map(|path| &path["/v1/".len()..]).collect();
    let mut tools = server.mcp().tool_names();
    tools.extend(["find".to_owned(), "list_choices".to_owned()]);
    assert_eq!(paths, tools);
    assert_mentions(&server.web().get("/").unwrap().1, &["<title>Gifts &lt;&amp;&gt; &quot;Co&quot;</title>"]);
}

#[test]
fn the_finder_runs_alone_on_its_own_address_and_outlives_the_service() {
    let shop = Shop::indexed(SHOP);
    let service = shop.serve();
    let proxy = Proxy::to(service.url("grpc"));
    let front = shop.command("mcp --web 0 --upstream").arg(&proxy.url).serving();
    assert_eq!(item_ids(&front.web().tool("find", json!({ "text": "loves chess" })).1), ["chess"]);
    drop(service);
    proxy.cut();
    let (status, answer) = front.web().tool("find", json!({}));
    assert_eq!((status, code(&answer), front.web().status_of("/embed.js")), (503, "SERVICE_UNAVAILABLE", 200));
}

#[test]
fn mcp_serves_clients_that_take_only_json() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }).to_string();
    for (path, accept, status) in [
        ("/mcp", "application/json", 200),
        ("/mcp", "*/*", 200),
        ("/mcp/", "application/json", 200),
        ("/mcp", "text/html", 406),
    ] {
        assert_eq!(
            server.mcp().send("POST", path, &[JSON, ("accept", accept)], &list).status(),
            status,
            "{path} {accept}"
        );
    }
}

#[test]
fn the_apps_listing_comes_from_the_settings() {
    let shop = Shop::indexed(
        "[app]\nname = 'Example Gifts'\ncategory = 'Entertainment'\nstarters = ['Find a mug']\n\
         challenge_token = 'abc123'\nwidget_domain = 'https://gifts.example.com'",
    );
    let listing = shop.command("listing").succeeds();
    assert_mentions(&listing, &["# Example Gifts", "Category: Entertainment", "- Find a mug", "\n5. ", "## get_gift"]);
    assert_omits(&listing, &["GiftGenius", "create_gift_order", "\n6. "]);

    let server = shop.serve();
    assert_eq!(server.mcp().get("/.well-known/openai-apps-challenge").unwrap(), (200, "abc123".to_owned()));
    let widget = &server.mcp().rpc("resources/list", json!({}))["result"]["resources"][0];
    assert_eq!(widget["title"], "Example Gifts");
    let about = &server.mcp().rpc("resources/read", json!({ "uri": widget["uri"] }))["result"]["contents"][0]["_meta"];
    assert_eq!(
        (&about["openai/widgetDomain"], &about["ui"]["domain"]),
        (&json!("https://gifts.example.com"), &Value::Null)
    );
}

#[test]
fn a_wrong_setting_is_named_with_its_fix() {
    let shop = Shop::indexed("");
    for (settings, parts) in [
        ("[app]\ncategory = 'Shopping'", ["app.category", "Entertainment"]),
        ("[app]\nstarters = ['a', 'b', 'c', 'd']", ["app.starters has 4", "0 to 3"]),
        ("[app]\npositive_tests = []", ["app.positive_tests", "exactly 5"]),
        ("[web]\naccent = 'greenish'", ["web.accent", "#0a7d55"]),
        ("[web]\nallowed_origins = ['example.com']", ["web.allowed_origins", "https://example.com"]),
    ] {
        shop.write("giftgenius.toml", settings);
        assert_mentions(&shop.serve_command().fails(), &parts);
    }
}
