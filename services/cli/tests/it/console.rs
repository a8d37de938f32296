//! Who reaches the console, and what its forms do. `e2e/` drives its pages in a browser.

use giftgenius_proto::v1::OrderStatus;

use crate::support::grpc::order_of;
use crate::support::{ADMIN_TOKEN, Http, Receiver, Run, Shop, assert_mentions, assert_omits, wait_for};

const PAGES: [&str; 13] = [
    "/",
    "/try?text=coffee&why=chess",
    "/products",
    "/product?id=chess",
    "/queue",
    "/campaigns",
    "/campaign?gift=chess&segment=coffee",
    "/coverage",
    "/orders",
    "/import",
    "/learning",
    "/history",
    "/corrections?all=yes",
];

fn send(console: &Http, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> (u16, String) {
    let response = console.send(method, path, headers, body);
    (response.status().as_u16(), String::from_utf8(response.into_body()).unwrap())
}

fn as_admin(console: &Http, method: &str, path: &str, body: &str) -> (u16, String) {
    send(console, method, path, &[("authorization", &format!("Bearer {ADMIN_TOKEN}"))], body)
}

#[test]
fn every_page_needs_the_token_as_a_bearer_or_through_the_login_form() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let console = server.console();
    let login = console.send("POST", "/login", &[], &format!("token={ADMIN_TOKEN}&back=//elsewhere.example"));
    assert_eq!(login.headers()["location"], "/");
    let (cookie, attributes) = login.headers()["set-cookie"].to_str().unwrap().split_once(';').unwrap();
    assert_mentions(attributes, &["HttpOnly", "SameSite"]);
    assert_omits(cookie, &[ADMIN_TOKEN]);
    let prolonged = cookie.replacen('=', "=9", 1);
    for path in PAGES {
        assert_eq!(send(&console, "GET", path, &[("cookie", &prolonged)], "").0, 401, "{path}");
        assert_eq!(send(&console, "GET", path, &[("cookie", cookie)], "").0, 200, "{path}");
        assert_eq!(as_admin(&console, "GET", path, "").0, 200, "{path}");
    }
    assert_eq!(send(&console, "POST", "/correct", &[], "gift=chess&hide=yes").0, 401);

    let guesses: Vec<u16> = (0..11).map(|_| send(&console, "POST", "/login", &[], "token=wrong").0).collect();
    assert_eq!(guesses[9..], [401, 429]);
    assert_eq!(as_admin(&console, "GET", "/", "").0, 429);
    assert_eq!(send(&console, "GET", "/", &[("cookie", cookie)], "").0, 200);
}

#[test]
fn with_no_token_it_answers_only_this_machine_and_its_own_pages() {
    let shop = Shop::indexed("");
    let server = shop.serve_command().env_remove("GIFTGENIUS_AUTH_TOKENS").serving();
    let (console, hide) = (server.console(), "gift=chess&hide=yes");
    for header in [("host", "shop.example"), ("x-forwarded-for", "203.0.113.9")] {
        assert_eq!(send(&console, "GET", "/products", &[header], "").0, 403);
    }
    for header in [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "null"),
        ("origin", "https://shop.example"),
    ] {
        assert_eq!(send(&console, "POST", "/correct", &[header], hide).0, 403, "{header:?}");
    }
    assert_eq!(server.client().gifts_for("chess", 50), ["chess"]);
    assert_eq!(send(&console, "POST", "/correct", &[("sec-fetch-site", "same-origin")], hide).0, 303);
    assert!(server.client().gifts_for("chess", 50).is_empty());

    let only_readers = shop.serve_command().env("GIFTGENIUS_AUTH_TOKENS", format!("read {ADMIN_TOKEN}")).fails();
    assert_mentions(&only_readers, &["no token could open the console"]);
}

#[test]
fn a_form_with_a_slip_or_an_older_revision_changes_nothing() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let post = |path, body| as_admin(&server.console(), "POST", path, body);
    assert_eq!(post("/correct", "gift=chess&boost=2&revision=0").0, 303);
    for (path, body, status, words) in [
        ("/correct", "gift=mat&gift=chess&hide=yes&revision=0", 409, "Edit 1 has changed"),
        ("/correct", "hide=yes", 400, "No product is ticked"),
        ("/correct", "gift=mat&age_from=9&age_to=3", 400, "lower to the higher"),
        ("/correct", "gift=nothing&hide=yes", 404, "No gift has the id"),
        ("/campaign", "name=x&gift=mat&first_day=2030-01-01&last_day=2030-01-02", 400, "choose an interest"),
        ("/publish", "upload=1", 409, "published or replaced"),
    ] {
        let (own, page) = post(path, body);
        assert_eq!(own, status, "{body}");
        assert_mentions(&page, &[words]);
    }
    assert_eq!(server.client().get_corrections(Default::default()).unwrap().revision, 1);
    for body in ["gift=mat&age_from=7", "gift=mat&age_to=10"] {
        post("/correct", body);
    }
    assert_mentions(&as_admin(&server.console(), "GET", "/product?id=mat", "").1, &["7 to 10 years"]);
    assert_eq!(as_admin(&server.console(), "GET", "/?from=yesterday", "").0, 400);
}

#[test]
fn a_webhook_that_was_given_up_is_listed_and_sent_again_with_its_id() {
    let receiver = Receiver::start();
    let shop = Shop::indexed(&receiver.settings());
    let server = shop.serve();
    receiver.refuse_once();
    let order = server.client().order(order_of("chess", 1));
    let failed =
        wait_for("the failure", || server.client().list_failed_webhooks(Default::default()).unwrap().webhooks.pop());
    assert_mentions(
        &as_admin(&server.console(), "GET", "/orders?q=wooden", "").1,
        &[&order.id, "Wooden Chess Set", "given up"],
    );
    assert_mentions(&as_admin(&server.console(), "GET", "/orders?q=%25", "").1, &["No orders."]);

    assert_eq!(as_admin(&server.console(), "POST", "/resend", &format!("id={}", failed.id)).0, 303);
    assert_eq!(wait_for("the second try", || receiver.received("order.created").into_iter().nth(1)).id, failed.id);
    assert_eq!(server.client().list_failed_webhooks(Default::default()).unwrap().webhooks, []);
}

#[test]
fn an_order_is_marked_as_paid_and_its_cancelling_is_final() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let id = server.client().order(order_of("chess", 1)).id;
    let mark = |status| as_admin(&server.console(), "POST", "/order", &format!("id={id}&status={status}")).0;
    let page = || as_admin(&server.console(), "GET", &format!("/order?id={id}"), "").1;
    let status = || server.client().newest_orders()[0].status();
    assert_mentions(&page(), &["Wooden Chess Set", "Mark as paid", "Cancel the order"]);
    assert_eq!((mark("paid"), status()), (303, OrderStatus::Paid));
    assert_eq!((mark("cancelled"), status()), (303, OrderStatus::Cancelled));
    assert_omits(&page(), &["Mark as paid", "Cancel the order"]);
    assert_eq!((mark("paid"), status()), (409, OrderStatus::Cancelled));
}

#[test]
fn an_uploaded_table_is_applied_whole_or_not_at_all() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let upload = |table: &str| {
        let part = "content-disposition: form-data; name=\"file\"; filename=\"mine.csv\"";
        let bearer = format!("Bearer {ADMIN_TOKEN}");
        let headers = [("authorization", bearer.as_str()), ("content-type", "multipart/form-data; boundary=cut")];
        send(&server.console(), "POST", "/corrections", &headers, &format!("--cut\r\n{part}\r\n\r\n{table}\r\n--cut--"))
    };
    let (status, page) = upload("id,hide,boost\nchess,yes,\nmat,,much\n");
    assert_eq!(status, 400);
    assert_mentions(&page, &["mine.csv", "much"]);
    assert_eq!(server.client().gifts_for("chess", 50), ["chess"]);

    assert_mentions(&upload("ID;Hide\nchess;yes\n").1, &["Products changed: 1"]);
    assert!(server.client().gifts_for("chess", 50).is_empty());
}

#[test]
fn the_queue_puts_the_most_seen_doubt_first_and_drops_what_is_answered() {
    let shop = Shop::new("");
    shop.publish(
        "id,title,price,currency\nmug,Steel Travel Mug,9,USD\ncup,Bamboo Travel Cup,30,USD\ncam,Dash Cam,40,USD\n",
    );
    let server = shop.serve();
    let queue = || as_admin(&server.console(), "GET", "/queue", "").1;
    assert!(server.client().gifts_for("driver", 50).contains(&"cam".to_owned()));
    for budget in [10, 10, 10, 50] {
        server.client().gifts_for("tea", budget);
    }
    let is_whole = |page: &String| page.contains("Bamboo") && page.contains("Shown 4×");
    let page = wait_for("the sightings", || Some(queue()).filter(is_whole));
    assert_mentions(page.split("Bamboo").next().unwrap(), &["Steel Travel Mug"]);
    assert_omits(&page, &["Dash Cam"]);

    for answer in ["gift=mug&suits=tea", "gift=cup&unsuits=tea"] {
        assert_eq!(as_admin(&server.console(), "POST", "/correct", answer).0, 303);
    }
    assert_mentions(&queue(), &["Nothing to check"]);
    assert_eq!(server.client().gifts_for("tea", 50), ["mug"]);
}
