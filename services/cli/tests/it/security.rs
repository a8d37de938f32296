//! Tokens and TLS.

use giftgenius_proto::{ErrorCode, v1};
use serde_json::json;

use crate::support::grpc::{gift, order_of, refusal};
use crate::support::{ADMIN_TOKEN, Client, Run, Shop, assert_mentions, item_ids};

const ALLOWED: Option<ErrorCode> = None;
const UNKNOWN: Option<ErrorCode> = Some(ErrorCode::Unauthenticated);
const DENIED: Option<ErrorCode> = Some(ErrorCode::PermissionDenied);

/// What a client meets when it reads, when it orders, and in the admin calls, which must all agree.
fn rights(client: &Client) -> [Option<ErrorCode>; 3] {
    let code = |status: Option<tonic::Status>| status.map(|status| refusal::<()>(Err(status)).code);
    let admin = [
        client.upsert(gift("kite", "Stunt Kite", 35)).err(),
        client.delete_gifts(v1::DeleteGiftsRequest::default()).err(),
        client.update_inventory(v1::UpdateInventoryRequest::default()).err(),
        client.list_orders(v1::ListOrdersRequest::default()).err(),
        client.get_order(v1::GetOrderRequest { order_id: "none".into() }).err(),
        client.mark(&v1::Order { id: "none".into(), ..Default::default() }, v1::OrderStatus::Paid).err(),
    ];
    let admin = admin.map(|status| code(status).filter(|code| *code != ErrorCode::OrderNotFound));
    assert_eq!(admin, [admin[0]; 6]);
    let (read, order) = (client.get_shop(v1::GetShopRequest {}), client.create_gift_order(order_of("chess", 1)));
    [code(read.err()), code(order.err()), admin[0]]
}

#[test]
fn each_token_has_only_its_scopes() {
    let shop = Shop::indexed("[orders]\n[auth]\ntokens_file = 'tokens'");
    shop.write("tokens", "# The storefront\nread read-token-for-tests\norder order-token-for-tests\n");
    let server = shop.serve();
    let with = |token: &str| rights(&Client::new(server.url("grpc")).with_token(token));
    assert_eq!(rights(&Client::new(server.url("grpc"))), [UNKNOWN; 3]);
    assert_eq!(with("a-token-that-nobody-issued"), [UNKNOWN; 3]);
    assert_eq!(with("read-token-for-tests"), [ALLOWED, DENIED, DENIED]);
    assert_eq!(with("order-token-for-tests"), [DENIED, ALLOWED, DENIED]);
    assert_eq!(with(ADMIN_TOKEN), [ALLOWED; 3]);
}

#[test]
fn admin_calls_need_a_token_even_where_the_rest_are_open() {
    let shop = Shop::indexed("[orders]");
    let open = shop.serve_command().env_remove("GIFTGENIUS_AUTH_TOKENS").serving();
    assert!(open.url("grpc").starts_with("http://127.0.0.1:"));
    assert_eq!(rights(&open.client()), [ALLOWED, ALLOWED, UNKNOWN]);
    drop(open);

    let readable = shop.serve_command().env("GIFTGENIUS_AUTH_ANONYMOUS", "read").serving();
    assert_eq!(rights(&Client::new(readable.url("grpc"))), [ALLOWED, UNKNOWN, UNKNOWN]);
}

#[test]
fn grpc_and_http_speak_only_tls_once_it_is_configured() {
    let shop = Shop::indexed("[tls]\ncertificate = 'certificate.pem'\nkey = 'key.pem'");
    let self_signed = || rcgen::generate_simple_self_signed(vec!["127.0.0.1".to_owned()]).unwrap();
    let (identity, stranger) = (self_signed(), self_signed().cert.pem());
    let certificate = identity.cert.pem();
    shop.write("certificate.pem", &certificate);
    shop.write("stranger.pem", &stranger);
    shop.write("key.pem", "not a key");
    assert_mentions(&shop.serve_command().fails(), &["tls.key"]);
    shop.write("key.pem", identity.signing_key.serialize_pem());
    let server = shop.serve();

    let ask = |authority: &str| {
        let mut command = shop.command("recommend --segment chess --upstream");
        command.arg(server.url("grpc")).env("GIFTGENIUS_UPSTREAM_CA", authority);
        command
    };
    assert_eq!(item_ids(&ask("certificate.pem").json()), ["chess"]);
    assert_mentions(&ask("stranger.pem").fails(), &["does not answer"]);
    let plain = Client::new(&server.url("grpc").replace("https:", "http:")).with_token(ADMIN_TOKEN);
    assert!(plain.get_shop(v1::GetShopRequest {}).is_err());

    assert!(server.url("mcp").starts_with("https://"));
    assert_eq!(server.mcp().trusting(&certificate).call("get_gift", json!({ "giftId": "chess" }))["ok"], true);
    assert_eq!(server.operations().trusting(&certificate).status_of("/readyz"), 200);
    assert!(server.mcp().trusting(&stranger).get("/readyz").is_err());
}
