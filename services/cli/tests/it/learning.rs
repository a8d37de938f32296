//! What `learn`, ratings and clicks do to the answers.

use serde_json::{Value, json};

use crate::support::grpc::request;
use crate::support::{ADMIN_TOKEN, Run, Server, Shop, assert_mentions, assert_omits, eventually, wait_for};

/// Mugs that differ in nothing that matters, a chess set, and a whisky.
fn catalog() -> String {
    let names = ["Arden", "Belmont", "Corby", "Dalton", "Elgin", "Farley"];
    let mugs = names.iter().zip(0..).map(|(name, number)| format!("mug-{number},M{number},{name} Coffee Mug,12,USD\n"));
    format!(
        "id,sku,title,price,currency\n{}chess,CH,Wooden Chess Set,45,USD\nrum,RU,Coffee Rum 70cl,20,USD\n",
        String::from_iter(mugs)
    )
}

/// One order of each SKU on each of twenty days.
fn orders(skus: &[&str]) -> String {
    let rows = (1..=20).flat_map(|day| {
        skus.iter().map(move |sku| format!("{sku}{day},{sku},1,2025-03-{day:02},zzelda{day}@example.com\n"))
    });
    format!("Order,SKU,Quantity,Date,Email\n{}", String::from_iter(rows))
}

fn mugs(server: &Server) -> Vec<String> {
    let items = server.client().recommend_gifts(request(&["coffee"], 15)).unwrap().items;
    items.into_iter().map(|item| item.id).collect()
}

fn shop() -> Shop {
    let shop = Shop::new("");
    shop.publish(&catalog());
    shop
}

#[test]
fn what_sells_comes_first_through_a_reindex_until_learning_is_off_or_begun_afresh() {
    let shop = shop();
    let (server, replica) = (shop.serve(), shop.serve_command().arg("--replica").serving());
    let before = mugs(&server);
    let last = before.last().unwrap();
    shop.write("orders.csv", orders(&[&last.replace("mug-", "m"), "gone"]));
    assert_mentions(
        &shop.command("learn orders.csv").succeeds(),
        &["not in the catalog: 20, such as gone", "count: 20, from 0"],
    );
    assert_eq!(shop.command("learn orders.csv orders.csv").json()["orders"], 20);
    shop.publish(&catalog());
    eventually("both put it first", || [&server, &replica].iter().all(|own| mugs(own)[0] == *last));

    let items = server.client().recommend_gifts(request(&["coffee"], 15)).unwrap().items;
    assert_eq!(
        Vec::from_iter(items.iter().filter(|item| item.reason.contains("bestseller")).map(|item| &item.id)),
        [last]
    );
    assert_mentions(&shop.command(&format!("explain {last} --segments coffee")).succeeds(), &["sales"]);
    for file in std::fs::read_dir(shop.path("index/lessons")).unwrap() {
        assert_omits(&String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()), &["zzelda"]);
    }
    for (flag, is_as_before) in [("--off", true), ("--on", false), ("--forget", true)] {
        shop.command(&format!("learn {flag}")).succeeds();
        eventually(flag, || (mugs(&replica) == before) == is_as_before);
    }
}

#[test]
fn selling_well_makes_nothing_match_and_breaks_no_rule() {
    let shop = shop();
    let ask = || shop.command("recommend --segments coffee --age 15").json();
    let before = ask();
    shop.write("orders.csv", orders(&["CH", "RU"]));
    shop.command("learn orders.csv").succeeds();
    let after = ask();
    assert_eq!(after["meta"]["totalCandidates"], before["meta"]["totalCandidates"]);
    assert_omits(&after["items"].to_string(), &["Chess", "Rum"]);
}

#[test]
fn what_is_bought_together_leads_the_similar_gifts() {
    let shop = shop();
    let similar = || shop.command("similar mug-0").json()["items"].as_array().unwrap().clone();
    let last = similar()
        .into_iter()
        .filter_map(|item| item["id"].as_str()?.strip_prefix("mug-").map(str::to_owned))
        .next_back()
        .unwrap();
    let rows = (1..=4).flat_map(|day| {
        ["M0".to_owned(), format!("M{last}"), "CH".to_owned()].map(|sku| format!("x{day},{sku},1,2025-03-0{day},\n"))
    });
    shop.write("orders.csv", orders(&["RU"]) + &String::from_iter(rows));
    shop.command("learn orders.csv").succeeds();
    let items = similar();
    assert_eq!(items[0]["id"], format!("mug-{last}"));
    assert_mentions(items[0]["reason"].as_str().unwrap(), &["bought"]);
    assert_omits(&Value::from(items).to_string(), &["Chess"]);
}

#[test]
fn a_title_names_its_product_in_any_case_and_form_unless_several_have_it() {
    let shop = Shop::new("");
    shop.publish("id,title,price,currency\n1,Café Mug,12,USD\n2,Kite,9,USD\n3,Kite,11,USD\n");
    shop.write(
        "orders.csv",
        "Order,Product,Quantity,Date\n1,CAFE\u{301} MUG - Red,1,2025-03-04\n2,Kite,1,2025-03-04\n",
    );
    let outcome = shop.command("learn orders.csv").json();
    assert_eq!((&outcome["orders"], &outcome["files"][0]["unknownProducts"]), (&json!(1), &json!(["Kite"])));
}

#[test]
fn a_rating_counts_by_how_many_gave_it() {
    let shop = Shop::new("");
    shop.publish("id,title,price,currency,Average rating,Review count\nfew,Arden Coffee Mug,12,USD,5,1\nmany,Belmont Coffee Mug,12,USD,4.8 out of 5,250\npoor,Corby Coffee Mug,12,USD,2.5,40\n");
    assert_eq!(mugs(&shop.serve()), ["many", "few", "poor"]);
}

#[test]
fn many_shoppers_clicks_lift_a_gift_and_one_callers_do_not() {
    let shop = shop();
    let server = shop.serve();
    let (before, mut clicks) = (mugs(&server), 0);
    let mut click_from = |addresses: Vec<u8>| {
        for address in addresses {
            let headers = [("content-type", "application/json"), ("x-forwarded-for", &format!("203.0.113.{address}"))];
            let ask =
                json!({ "segments": ["coffee"], "budget": { "max": 15, "currency": "USD" }, "occasion": "birthday" });
            let answer = server.web().send("POST", "/v1/recommend_gifts", &headers, &ask.to_string());
            let click = json!({ "answerId": answer.headers()["giftgenius-answer-id"].to_str().unwrap(), "giftId": before.last() });
            assert_eq!(server.web().send("POST", "/v1/record_click", &headers, &click.to_string()).status(), 200);
            clicks += 1;
        }
        wait_for("the clicks are stored", || (shop.command("report").json()["clicks"] == clicks).then_some(()));
        shop.command("learn").succeeds();
        shop.command("recommend --segments coffee --budget 15").json()["items"][0]["id"].as_str().unwrap().to_owned()
    };
    assert_eq!(&click_from(vec![1; 40]), &before[0]);
    assert_eq!(&click_from((2..30).collect()), before.last().unwrap());
}

#[test]
fn the_console_takes_an_export_and_turns_learning_off() {
    let shop = shop();
    let server = shop.serve();
    let (bearer, form) = (format!("Bearer {ADMIN_TOKEN}"), ("content-type", "application/x-www-form-urlencoded"));
    let admin = ("authorization", bearer.as_str());
    let upload = |text: &str| {
        let body = format!(
            "--x\r\nContent-Disposition: form-data; name=\"file\"; filename=\"<b>.csv\"\r\n\r\n{text}\r\n--x--\r\n"
        );
        let page = server.console().send(
            "POST",
            "/learning",
            &[admin, ("content-type", "multipart/form-data; boundary=x")],
            &body,
        );
        String::from_utf8_lossy(page.body()).into_owned()
    };
    assert_mentions(&upload(&catalog()), &["holds no orders", "(Quantity)"]);
    assert_mentions(
        &upload(&orders(&["M1", "<i>"])),
        &["Read &lt;b&gt;.csv", "such as &lt;i&gt;", "Orders that count: 20"],
    );
    assert_eq!(server.console().send("POST", "/learn", &[admin, form], "action=off&back=/learning").status(), 303);
    assert_eq!(shop.command("learn").json()["isOff"], true);
}
