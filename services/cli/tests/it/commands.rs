//! `demo`, and the commands with which a shop asks for gifts and judges the answers.

use serde_json::json;

use crate::support::{CATALOG, Client, Http, Process, Run, Shop, assert_mentions, assert_omits, item_ids, wait_for};

/// The process, and the URLs of its page and of gRPC.
fn start_demo(shop: &Shop, feed: &str) -> (Process, String, String) {
    let mut command = shop.command(&format!("demo {feed} --grpc 0 --mcp 0"));
    let mut demo = Process::start(command.env_remove("GIFTGENIUS_CONFIG").env_remove("GIFTGENIUS_AUTH_TOKENS"));
    let output = wait_for("the demo's URLs", || {
        demo.assert_running();
        Some(demo.output()).filter(|output| output.contains("Ctrl-C"))
    });
    let url = |label: &str| output.lines().find_map(|line| line.strip_prefix(label)).unwrap().trim().to_owned();
    (demo, url("MCP").replace("/mcp", ""), url("gRPC"))
}

#[test]
fn demo_shows_an_example_and_serves_the_sample_shop() {
    let shop = Shop::new("");
    let (demo, page, grpc) = start_demo(&shop, "");
    assert_mentions(&demo.output(), &["Indexed the sample shop", "football_fan", "board_games", "Score"]);
    assert!(Client::new(&grpc).shop().product_count >= 250);

    let page = Http::new(&page);
    assert_mentions(&page.get("/").unwrap().1, &["embed.js", "Sample Gift Shop"]);
    assert_mentions(&page.get("/pictures/%E2%9A%BD.svg").unwrap().1, &["<svg", "⚽"]);
    let arguments = json!({ "segments": ["football", "board games"], "budget": { "max": 50, "currency": "USD" } });
    let answer = page.call("recommend_gifts", arguments);
    assert_eq!(item_ids(&answer).len(), 7);
    assert!(answer["items"].as_array().unwrap().iter().all(|item| item["price"].as_f64().unwrap() <= 50.0));
}

#[test]
fn demo_takes_its_example_from_the_shops_own_feed() {
    let shop = Shop::new("");
    let (demo, _, grpc) = start_demo(&shop, "catalog.csv");
    assert_mentions(&demo.output(), &["7 indexed", "commonest interests", "Coffee"]);
    assert_eq!(Client::new(&grpc).gifts_for("chess", 50), ["chess"]);
}

#[test]
fn recommend_reads_a_description_and_prints_a_table() {
    let shop = Shop::indexed("");
    let table = shop.command("recommend --budget 40").arg("my sister loves coffee").succeeds();
    assert_mentions(&table, &["Segments: coffee", "Manual Coffee Grinder", "French Press Coffee Maker"]);
    assert_omits(&table, &["Beans", "Chess"]);
    assert_mentions(&shop.command("recommend --segment chess --budget 10").succeeds(), &["with budget.max = 45"]);
    assert_mentions(&shop.command("recommend --segment chess --limit 51").fails(), &["VALIDATION_ERROR", "limit"]);
}

#[test]
fn an_index_and_a_running_service_give_the_same_answers() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let questions = [("recommend --segment coffee --budget 25-40", "grinder"), ("similar grinder --cheaper", "press")];
    for (question, expected) in questions {
        let local = shop.command(question).json();
        assert_eq!(item_ids(&local), [expected]);
        let remote =
            shop.command(question).args(["--upstream", server.url("grpc")]).env_remove("GIFTGENIUS_INDEX").json();
        assert_eq!(remote, local);
    }
    let unknown = shop.command("similar nothing --upstream").arg(server.url("grpc")).fails();
    assert_mentions(&unknown, &["GIFT_NOT_FOUND", "nothing"]);
}

#[test]
fn a_missing_index_is_named_with_the_fix() {
    let shop = Shop::new("");
    for command in ["recommend --segment coffee", "generations", "rollback", "serve --grpc 0"] {
        assert_mentions(&shop.command(command).args(["--index", "nowhere"]).fails(), &["nowhere", "reindex"]);
    }
}

#[test]
fn explain_gives_the_evidence_and_says_why_a_gift_was_left_out() {
    let shop = Shop::indexed("");
    let shown = shop.command("explain chess --segment chess").json();
    assert!(shown["segments"].as_array().unwrap().iter().any(|segment| segment[0] == "chess"), "{shown}");
    assert!(!shown["clues"].as_array().unwrap().is_empty());
    assert_eq!(shown["request"]["place"], 1);

    let left_out = shop.command("explain chess --segment yoga --budget 10").succeeds();
    assert_mentions(&left_out, &["Wooden Chess Set", "left out", "within the budget", "none of the interests"]);
    assert_mentions(&shop.command("explain nothing").fails(), &["GIFT_NOT_FOUND"]);
}

#[test]
fn eval_scores_each_group_and_shows_the_worst_request_first() {
    let shop = Shop::indexed("");
    let judgments = [
        json!({ "group": "good", "request": { "segments": ["chess"] }, "grades": { "chess": 3 } }),
        json!({ "group": "poor", "request": { "segments": ["chess"] }, "grades": { "chess": 1, "gone": 3 } }),
    ];
    shop.write("judgments.jsonl", judgments.map(|line| line.to_string()).join("\n"));
    let report = shop.command("eval judgments.jsonl").json();
    assert_eq!(report["groups"]["good"]["ndcg"], 1.0);
    let expected = 1.0 / (3.0 + 1.0 / 3f64.log2());
    assert!((report["groups"]["poor"]["ndcg"].as_f64().unwrap() - expected).abs() < 1e-9, "{report}");
    assert_eq!(report["worst"][0]["line"], 2);
    assert_eq!(report["unknownIds"], 1);
}

#[test]
fn eval_names_the_line_that_it_cannot_use() {
    let shop = Shop::indexed("");
    let good = r#"{"request": {"segments": ["chess"]}, "grades": {"chess": 3}}"#;
    let faults = [
        ("{not json", "a line looks like"),
        (r#"{"request": {}, "grades": {"chess": 0}}"#, "no grade is above 0"),
        (r#"{"request": {"limit": 99}, "grades": {"chess": 1}}"#, "limit"),
    ];
    for (line, cause) in faults {
        shop.write("judgments.jsonl", format!("{good}\n{line}\n"));
        assert_mentions(&shop.command("eval judgments.jsonl").fails(), &["judgments.jsonl, line 2", cause]);
    }
}

#[test]
fn coverage_counts_what_can_be_bought_and_keeps_product_text_as_text() {
    let shop = Shop::new("[shop]\nname = '<i>Ours</i>'");
    shop.publish(&format!("{CATALOG}<script>x</script>,,Zzyzx 1 < 2 & 3,5,USD,,,,\n"));
    let report = shop.command("coverage --html map.html").json();
    let total = |id: &str| -> u64 {
        let row = report["interests"].as_array().unwrap().iter().find(|row| row["id"] == id).unwrap();
        row["counts"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum()
    };
    assert_eq!((total("coffee"), total("dinosaurs")), (2, 0));
    assert_eq!(report["unclaimedCount"], 1);

    let page = std::fs::read_to_string(shop.path("map.html")).unwrap();
    assert_mentions(&page, &["&lt;script&gt;x", "Zzyzx 1 &lt; 2 &amp; 3", "&lt;i&gt;Ours"]);
    assert_omits(&page, &["<script", "<i>"]);
}
