//! Changes to a served catalog.

use std::time::{Duration, SystemTime};

use giftgenius_proto::v1;

use crate::support::grpc::{amount, error_codes, gift, new_price, new_stock, pricing, refusal};
use crate::support::{CATALOG, Client, Run, Shop, assert_mentions, eventually};

const HOUR: Duration = Duration::from_secs(3_600);

#[test]
fn a_bad_gift_fails_alone_and_the_rest_are_recommended() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let mut in_yen = gift("yen", "Magnetic Chess Set", 900);
    in_yen.variants[0].pricing.as_mut().unwrap().price.as_mut().unwrap().currency = "JPY".into();
    let gifts = vec![
        gift("untitled", "", 10),
        gift("clock", "Chess Clock", 25),
        gift("free", "Chess Book", 0),
        in_yen,
        gift("mat", "Roll-Up Chess Board", 12),
    ];
    let results = client.upsert_gifts(v1::UpsertGiftsRequest { gifts, update_time: None }).unwrap().results;
    assert_eq!(error_codes(&results), ["VALIDATION_ERROR", "", "VALIDATION_ERROR", "CURRENCY_UNSUPPORTED", ""]);
    assert_eq!(results[2].gift_id, "free");
    assert_mentions(&results[0].error_message, &["title"]);
    assert_mentions(&results[2].error_message, &["price"]);

    eventually("the good gifts are recommended", || client.gifts_for("chess", 100) == ["chess", "clock", "mat"]);
    assert!(client.gifts_for("yoga", 100).is_empty(), "a replaced product kept its old tags");
}

#[test]
fn stock_prices_and_deletions_show_in_answers_and_outlive_a_crash() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let updates = vec![
        new_stock("grinder", 0),
        new_stock("nothing", 1),
        new_stock("beans", 3),
        new_stock("gloves", 1),
        new_stock("press", -1),
        new_price("chess", pricing(19)),
    ];
    let results = client.update_inventory(v1::UpdateInventoryRequest { updates, update_time: None }).unwrap().results;
    assert_eq!(error_codes(&results), ["", "GIFT_NOT_FOUND", "", "VALIDATION_ERROR", "VALIDATION_ERROR", ""]);
    let gift_ids = ["102", "", "never-there"].map(String::from).to_vec();
    let results = client.delete_gifts(v1::DeleteGiftsRequest { gift_ids, update_time: None }).unwrap().results;
    assert_eq!(error_codes(&results), ["", "VALIDATION_ERROR", ""]);
    eventually("a variant's id deletes its product", || client.price_of("gloves").is_none());
    let assert_changed = |client: Client| {
        assert_eq!(client.gifts_for("coffee", 100), ["beans", "press"]);
        assert_eq!(client.gifts_for("chess", 20), ["chess"]);
        assert_eq!(client.shop().product_count, 6);
    };
    assert_changed(client);

    drop(server);
    let restarted = shop.serve();
    assert_changed(restarted.client());
}

#[test]
fn a_shop_can_start_with_no_feed() {
    let shop = Shop::new("[currency]\ncatalog = 'USD'");
    let server = shop.serve();
    let client = server.client();
    assert!(client.gifts_for("chess", 100).is_empty());
    client.upsert(gift("chess", "Wooden Chess Set", 45)).unwrap();
    eventually("the first gift is recommended", || client.gifts_for("chess", 100) == ["chess"]);
}

#[test]
fn updates_and_feeds_are_ordered_by_their_times() {
    let (shop, now) = (Shop::new(""), SystemTime::now());
    let publish_as_of = |moment: SystemTime| {
        let moment = jiff::Timestamp::try_from(moment).unwrap();
        shop.command(&format!("reindex catalog.csv --as-of {moment}")).succeeds();
    };
    publish_as_of(now - HOUR * 5);
    let server = shop.serve();
    let client = server.client();
    let reprice = |id: &str, dollars: u32, moment: SystemTime| {
        let updates = vec![new_price(id, pricing(dollars))];
        client.update_inventory(v1::UpdateInventoryRequest { updates, update_time: Some(moment.into()) })
    };
    reprice("chess", 41, now - HOUR).unwrap();
    reprice("chess", 42, now - HOUR * 2).unwrap();
    reprice("press", 21, now - HOUR * 4).unwrap();
    assert_eq!(refusal(reprice("chess", 43, now + HOUR)).field.as_deref(), Some("update_time"));
    client.delete_gifts(v1::DeleteGiftsRequest { gift_ids: vec!["mat".into()], update_time: None }).unwrap();
    let prices = || ["chess", "press", "mat"].map(|id| client.price_of(id));
    eventually("the latest updates show", || prices() == [Some(41.0), Some(21.0), None]);

    shop.write("catalog.csv", CATALOG.replace("Maker,24", "Maker,26"));
    publish_as_of(now - HOUR * 3);
    eventually("the feed is served", || client.shop().generation == 2);
    assert_eq!(prices(), [Some(41.0), Some(26.0), None]);
}

#[test]
fn sales_start_and_end_in_a_running_server() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let moment = SystemTime::now() + Duration::from_secs(2);
    let sale = v1::Pricing { sale_price: "10".into(), ..pricing(70) };
    client.update(new_price("chess", v1::Pricing { sale_start_time: Some(moment.into()), ..sale.clone() })).unwrap();
    client.update(new_price("mat", v1::Pricing { sale_end_time: Some(moment.into()), ..sale })).unwrap();
    eventually("both updates show", || client.price_of("mat") != Some(60.0));

    eventually("one sale has started and the other has ended", || {
        let (has_started, has_ended) =
            (client.gifts_for("chess", 10) == ["chess"], client.gifts_for("yoga", 10).is_empty());
        assert!(SystemTime::now() >= moment || !(has_started || has_ended), "a sale changed before its time");
        has_started && has_ended
    });
    assert_eq!((client.price_of("chess"), client.price_of("mat")), (Some(10.0), Some(70.0)));
}

#[test]
fn a_warehouse_names_a_variant_by_its_sku() {
    let shop = Shop::new("");
    shop.publish(
        "id,group_id,sku,title,price,currency\n\
         1,set,CS-S,Chess Set,20,USD\n2,set,CS-L,Chess Set,30,USD\n3,,X,Chess Clock,9,USD\n4,,X,Chess Book,9,USD\n",
    );
    let server = shop.serve();
    let client = server.client();
    let mut kite = gift("kite", "Stunt Kite", 35);
    kite.variants[0].sku = "K-1".into();
    client.upsert(kite).unwrap();
    let within_product = v1::InventoryUpdate { variant_id: "CS-L".into(), ..new_price("set", pricing(25)) };
    let updates =
        vec![new_stock("CS-S", 0), within_product, new_price("K-1", pricing(33)), new_stock("X", 0), new_stock("Y", 0)];
    let results = client.update_inventory(v1::UpdateInventoryRequest { updates, update_time: None }).unwrap().results;
    assert_eq!(error_codes(&results), ["", "", "", "VALIDATION_ERROR", "GIFT_NOT_FOUND"]);
    eventually("they show", || client.price_of("kite") == Some(33.0));
    let set =
        client.get_gift(v1::GetGiftRequest { gift_id: "set".into(), ..Default::default() }).unwrap().gift.unwrap();
    let offers: Vec<(f64, bool)> =
        set.variants.iter().map(|variant| (amount(&variant.price), variant.in_stock)).collect();
    assert_eq!(offers, [(20.0, false), (25.0, true)]);
}
