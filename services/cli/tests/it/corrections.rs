//! Corrections and campaigns over gRPC and as a table.

use std::fs;

use giftgenius_proto::{ErrorCode, v1};
use serde_json::json;

use crate::support::grpc::{hidden, new_stock, order_of, refusal};
use crate::support::{CATALOG, Client, Run, Shop, assert_mentions, assert_omits, at_once, eventually};

fn suiting(segment: &str) -> v1::Correction {
    v1::Correction { segments: [(segment.to_owned(), true)].into(), ..Default::default() }
}

fn undo(client: &Client, number: u64) -> Result<u64, tonic::Status> {
    Ok(client.undo_edit(v1::UndoEditRequest { number })?.revision)
}

#[test]
fn a_correction_outlives_a_kill_a_feed_and_a_rollback_and_reaches_a_replica() {
    let shop = Shop::indexed("");
    let (server, replica) = (shop.serve(), shop.serve_command().arg("--replica").serving());
    replica.client().correct("grinder", hidden(), None).unwrap();
    assert_eq!(replica.client().gifts_for("coffee", 99), ["press"]);
    eventually("the owner follows", || server.client().gifts_for("coffee", 99) == ["press"]);
    server.client().correct("mat", suiting("Coffee"), None).unwrap();
    drop(server);

    shop.publish(&CATALOG.replace(",30,", ",31,"));
    eventually("the replica follows", || replica.client().shop().generation == 2);
    assert_eq!(replica.client().gifts_for("coffee", 99), ["mat", "press"]);
    shop.command("rollback").succeeds();
    assert_eq!(shop.serve().client().gifts_for("coffee", 99), ["mat", "press"]);
    assert_mentions(&shop.command("explain mat").succeeds(), &["by staff    interest coffee"]);
}

#[test]
fn a_hidden_product_cannot_be_had_and_keeps_its_stock_up_to_date() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let client = server.client();
    let edit = client.correct("gloves", hidden(), None).unwrap();
    assert_eq!(client.price_of("101"), None);
    assert_eq!(refusal(client.create_gift_order(order_of("101", 1))).code, ErrorCode::GiftNotFound);
    client.update(new_stock("101", 0)).unwrap();
    undo(&client, edit).unwrap();
    assert_eq!((client.gifts_for("football", 29), client.gifts_for("football", 30)), (vec![], vec!["gloves".into()]));
}

#[test]
fn nobody_overwrites_or_undoes_a_change_that_they_have_not_seen() {
    let shop = Shop::indexed("");
    let servers = [shop.serve(), shop.serve_command().arg("--replica").serving()];
    let boosted = |number: usize| v1::Correction { boost: Some(1.1 + number as f32 / 10.0), ..Default::default() };
    let outcomes = at_once(6, |number| servers[number % 2].client().correct("chess", boosted(number), Some(0)));
    let (won, lost): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    assert_eq!(won.len(), 1);
    assert!(lost.into_iter().all(|outcome| refusal(outcome).code == ErrorCode::EditConflict));

    let client = servers[0].client();
    assert_eq!(client.correct("chess", hidden(), Some(1)).unwrap(), 2);
    assert_eq!(client.correct("chess", hidden(), Some(1)).unwrap(), 2, "a retry adds nothing");
    assert_eq!(refusal(undo(&client, 1)).code, ErrorCode::EditConflict);
    assert_eq!([2, 1].map(|number| undo(&client, number).unwrap()), [3, 4]);
    assert_eq!(client.get_corrections(Default::default()).unwrap().gifts, []);
    assert_eq!(client.list_edits(Default::default()).unwrap().edits[0].note, "Undoes edit 1");
    assert_eq!(
        refusal(Client::new(servers[0].url("grpc")).correct("chess", hidden(), None)).code,
        ErrorCode::Unauthenticated
    );
}

#[test]
fn a_campaign_is_checked_shown_and_undone() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let campaign = v1::Campaign {
        name: "Slow mornings".into(),
        gift_ids: vec!["chess".into()],
        segment: "coffee".into(),
        first_day: "2020-01-01".into(),
        last_day: "2999-01-01".into(),
        ..Default::default()
    };
    let set = |campaign| client.set_campaign(v1::SetCampaignRequest { campaign: Some(campaign), ..Default::default() });
    assert_mentions(
        &refusal(set(v1::Campaign { segment: "cofee".into(), ..campaign.clone() })).message,
        &["nearest is coffee"],
    );
    assert_mentions(
        &refusal(set(v1::Campaign { last_day: "2019-01-01".into(), ..campaign.clone() })).message,
        &["swap"],
    );
    let edit = set(campaign).unwrap().revision;
    assert_eq!(client.gifts_for("coffee", 99), ["chess", "grinder", "press"]);
    undo(&client, edit).unwrap();
    assert_eq!(client.gifts_for("coffee", 99), ["grinder", "press"]);
}

#[test]
fn a_table_sets_every_kind_of_tag_and_is_exported_as_it_was_read() {
    let shop = Shop::indexed("");
    let table = "Our corrections\n\nID;Hide;Boost;Interests;Ages;Gender;Kind;Restrictions;Remark\n\
                 press;;1,5;Tea, baking;8+;women;teapot;alcohol;ours\n;;;;;;;;\n102;YES;;;;;;;\n";
    shop.write("fix.csv", table);
    let outcome = shop.command("corrections --import fix.csv").json();
    assert_eq!(
        outcome,
        json!({ "rows": 2, "changed": 2, "revision": 1, "warnings": ["the column \"Remark\" was not read"] })
    );
    let about = shop.command("explain press").json();
    assert_eq!((&about["kind"], &about["ages"]), (&json!("teapot"), &json!("8 years and up, as the shop states")));
    assert_mentions(&about["traits"].to_string(), &["alcohol", "women"]);
    assert_mentions(&about["segments"].to_string(), &["tea", "baking"]);
    assert_omits(&about["segments"].to_string(), &["coffee"]);

    shop.command("corrections --export out.csv --all").succeeds();
    let exported = fs::read_to_string(shop.path("out.csv")).unwrap();
    assert_mentions(
        &exported,
        &["gloves,Soccer Goalkeeper Gloves,yes,", ",1.5,\"baking, tea\",8 years and up,female,teapot,alcohol,"],
    );
    assert_eq!(shop.command("corrections --import out.csv").json()["changed"], 0);
    let other = Shop::indexed("");
    other.write("in.csv", exported);
    assert_eq!(other.command("corrections --import in.csv").json()["changed"], 2);
    assert_eq!(other.command("explain press").json(), about);
}

#[test]
fn a_bad_row_is_named_and_nothing_changes() {
    let shop = Shop::indexed("");
    for (table, parts) in [
        ("id,hide\nchess,yes\nmat,perhaps\n", ["line 3", "yes or no"]),
        ("id,hide\nchess,yes\nnothing,yes\n", ["line 3", "no product has the id"]),
        ("id,interests\nchess,tea\nmat,cofee\n", ["line 3", "nearest is coffee"]),
        ("id,interests\nchess,tea,coffee\n", ["line 2", "more cells"]),
        ("id,ages\nchess,6-Mar\n", ["line 2", "3 to 6 years"]),
        ("id,boost\nchess,NaN\n", ["line 2", "0.5 to 2"]),
        ("id,hide\nchess,yes\nchess,no\n", ["line 3", "line 2 says something else"]),
        ("id,hide,intrests\nchess,yes,tea\n", ["line 1", "named interests"]),
        ("title,price\nChess,4\n", ["line 1", "needs a header with id"]),
        ("", ["line 1", "needs a header with id"]),
    ] {
        shop.write("fix.csv", table);
        assert_mentions(&shop.command("corrections --import fix.csv").fails(), &parts);
    }
    assert_eq!(shop.command("corrections --export out.csv").json()["rows"], 0);
}

#[test]
fn an_older_export_keeps_what_others_have_changed_since() {
    let shop = Shop::indexed("");
    let import = |rows: &str| {
        shop.write("fix.csv", format!("id,hide,boost,revision\n{rows}"));
        shop.command("corrections --import fix.csv")
    };
    import("chess,yes,,\n").succeeds();
    assert_mentions(&import("chess,,2,0\nmat,yes,,0\n").fails(), &["line 2", "edit 1 has changed"]);
    assert_mentions(&import("chess,,,0\nmat,yes,,0\n").succeeds(), &["keep the changes made since", "changed: 1"]);
    assert_eq!(shop.command("corrections --export out.csv").json()["rows"], 2);
}

#[test]
fn text_stays_text_in_an_export() {
    let shop = Shop::new("");
    shop.publish("id,title,price,currency\n-1,=SUM(A1) Mug,5,USD\n");
    shop.command("corrections --export out.csv --all").succeeds();
    let exported = fs::read_to_string(shop.path("out.csv")).unwrap();
    assert_mentions(&exported, &["\n'-1,'=SUM(A1) Mug,"]);
    shop.write("out.csv", exported.replace("Mug,", "Mug,yes"));
    assert_eq!(shop.command("corrections --import out.csv").json()["changed"], 1);
}

#[test]
fn deleted_edits_are_written_again_and_damaged_ones_are_named() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    for id in ["grinder", "press"] {
        server.client().correct(id, hidden(), None).unwrap();
    }
    fs::rename(shop.path("index/corrections"), shop.path("moved")).unwrap();
    eventually("the edits are back", || shop.path("index/corrections/00000002").exists());
    drop(server);
    assert!(shop.serve().client().gifts_for("coffee", 99).is_empty());

    let first = fs::read_to_string(shop.path("index/corrections/00000001")).unwrap();
    shop.write("index/corrections/00000001", first.replace("true", "null"));
    assert_mentions(&shop.serve_command().fails(), &["00000001 is damaged", "empty file"]);
    shop.write("index/corrections/00000001", "");
    assert_eq!(shop.serve().client().gifts_for("coffee", 99), ["grinder"]);
}

#[test]
fn only_naming_a_restriction_lifts_it() {
    let shop = Shop::new("");
    shop.publish("id,title,price,currency\nknife,Folding Pocket Knife,20,USD\n");
    let traits_after = |table: &str| {
        shop.write("fix.csv", table);
        shop.command("corrections --import fix.csv").succeeds();
        shop.command("explain knife").json()["traits"].to_string()
    };
    assert_mentions(&traits_after("id,kind,interests,ages\nknife,teapot,none,3+\n"), &["weapon"]);
    assert_omits(&traits_after("id,restrictions\nknife,not weapon\n"), &["weapon"]);
}
