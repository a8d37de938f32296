//! Sends webhooks as the platforms do, and reads what they have changed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, Mac};
use serde_json::{Value, json};

use super::{Run, Server, Shop, wait_for};

pub(crate) const SECRET: &str = "a-secret-of-some-length";

pub(crate) fn signature(secret: &str, body: &str) -> String {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    BASE64_STANDARD.encode(mac.chain_update(body).finalize().into_bytes())
}

/// Sends it twice, and returns what the first answer says.
#[track_caller]
pub(crate) fn deliver(server: &Server, platform: &str, headers: &[(&str, &str)], body: &Value) -> String {
    let (body, name) =
        (body.to_string(), if platform == "shopify" { "x-shopify-hmac-sha256" } else { "x-wc-webhook-signature" });
    let signature = signature(SECRET, &body);
    let headers = [headers, &[(name, &signature), ("content-type", "application/json")]].concat();
    let [first, second] =
        [(); 2].map(|()| server.web().send("POST", &format!("/webhooks/{platform}"), &headers, &body));
    assert_eq!([first.status(), second.status()], [200, 200], "{}", String::from_utf8_lossy(first.body()));
    String::from_utf8_lossy(first.body()).trim().to_owned()
}

/// A moment so many seconds after a feed's, which is an hour old.
pub(crate) fn after_the_feed(shop: &Shop, feed: &str) -> impl Fn(i64) -> jiff::Timestamp + use<> {
    let time = jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() - 3_600).unwrap();
    shop.write("feed.csv", feed);
    std::fs::File::options().write(true).open(shop.path("feed.csv")).unwrap().set_modified(time.into()).unwrap();
    shop.command("reindex feed.csv --currency USD").succeeds();
    move |seconds| time + jiff::SignedDuration::from_secs(seconds)
}

/// Waits until a product's variants are these, each as its id, its price and whether it can be bought.
#[track_caller]
pub(crate) fn expect_variants(server: &Server, id: &str, expected: &[&str]) {
    let mut last = None;
    wait_for(&format!("{id} has {expected:?}"), || {
        let (_, answer) = server.web().tool("get_gift", json!({ "giftId": id }));
        let describe = |one: &Value| {
            format!(
                "{} {} {}",
                one["id"].as_str().unwrap(),
                one["price"].as_f64().unwrap(),
                if one["inStock"] == true { "in" } else { "out" }
            )
        };
        let seen: Vec<String> = answer["gift"]["variants"].as_array().into_iter().flatten().map(describe).collect();
        if last.replace(seen.clone()).as_ref() != Some(&seen) {
            println!("{id} has {seen:?}");
        }
        (seen == expected).then_some(())
    });
}

#[track_caller]
pub(crate) fn orders_learnt(shop: &Shop) -> u64 {
    shop.command("learn").json()["orders"].as_u64().unwrap()
}
