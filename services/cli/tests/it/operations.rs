//! What an operator and another service's developer see of a server.

use giftgenius_proto::{ErrorCode, v1};
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_types::StatusExt;

use crate::support::grpc::{block_on, new_stock, order_of, refusal, request};
use crate::support::{Client, Run, Shop, assert_mentions};

const SERVICES: [&str; 3] =
    ["giftgenius.v1.RecommenderService", "giftgenius.v1.CatalogService", "giftgenius.v1.OrderService"];

fn health(client: &Client, service: &str) -> ServingStatus {
    let request = HealthCheckRequest { service: service.into() };
    block_on(HealthClient::new(client.0.clone()).check(request)).unwrap().into_inner().status()
}

fn reflect(client: &Client, question: MessageRequest) -> MessageResponse {
    let request = ServerReflectionRequest { host: String::new(), message_request: Some(question) };
    block_on(async {
        let mut reflection = ServerReflectionClient::new(client.0.clone());
        let answers = reflection.server_reflection_info(tonic::codegen::tokio_stream::iter([request])).await;
        let answer = answers.unwrap().into_inner().message().await;
        answer.unwrap().unwrap().message_response.unwrap()
    })
}

#[test]
fn health_and_reflection_need_no_token() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = Client::new(server.url("grpc"));
    assert_eq!(health(&client, ""), ServingStatus::Serving);
    assert_eq!(["/readyz", "/healthz"].map(|path| server.operations().status_of(path)), [200, 200]);
    let MessageResponse::ListServicesResponse(listed) = reflect(&client, MessageRequest::ListServices(String::new()))
    else {
        panic!("reflection did not list the services");
    };
    for service in SERVICES {
        assert_eq!(health(&client, service), ServingStatus::Serving);
        assert!(listed.service.iter().any(|listed| listed.name == service), "{listed:?}");
        let described = reflect(&client, MessageRequest::FileContainingSymbol(service.into()));
        assert!(matches!(described, MessageResponse::FileDescriptorResponse(_)), "{described:?}");
    }
}

#[test]
fn errors_carry_a_reason_and_the_field_at_fault() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let too_many = client.recommend_gifts(v1::RecommendGiftsRequest { limit: Some(51), ..Default::default() });
    let too_many = too_many.unwrap_err();
    assert_eq!(too_many.get_details_bad_request().unwrap().field_violations[0].field, "limit");
    assert_mentions(too_many.message(), &["limit", "51", "50"]);

    let mut in_yen = request(&["chess"], 5_000);
    in_yen.budget.as_mut().unwrap().currency = "JPY".into();
    let unknown = v1::GetGiftRequest { gift_id: "nothing".into(), ..Default::default() };
    let failures = [
        (too_many, Code::InvalidArgument, "VALIDATION_ERROR"),
        (client.recommend_gifts(in_yen).unwrap_err(), Code::InvalidArgument, "CURRENCY_UNSUPPORTED"),
        (client.get_gift(unknown).unwrap_err(), Code::NotFound, "GIFT_NOT_FOUND"),
        (client.create_gift_order(order_of("chess", 1)).unwrap_err(), Code::FailedPrecondition, "NOT_CONFIGURED"),
    ];
    for (status, code, reason) in failures {
        let info = status.get_details_error_info().unwrap();
        assert_eq!((status.code(), info.reason.as_str(), info.domain.as_str()), (code, reason, "giftgenius"));
        assert!(status.get_details_retry_info().is_none());
    }
}

#[test]
fn metrics_count_calls_errors_empty_answers_and_the_catalogs_age() {
    let shop = Shop::new("");
    let yesterday = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24);
    shop.command(&format!("reindex catalog.csv --as-of {yesterday}")).succeeds();
    let server = shop.serve();
    let client = server.client();
    assert_eq!(client.gifts_for("chess", 50), ["chess"]);
    assert!(client.gifts_for("chess", 5).is_empty());
    assert_eq!(client.price_of("nothing"), None);
    client.update(new_stock("chess", 2)).unwrap();

    let expected = [
        (r#"giftgenius_calls_total{method="RecommendGifts",outcome="OK"}"#, 2.0),
        (r#"giftgenius_calls_total{method="GetGift",outcome="GIFT_NOT_FOUND"}"#, 1.0),
        (r#"giftgenius_call_seconds_count{method="RecommendGifts"}"#, 2.0),
        (r#"giftgenius_unmet_segments_total{segment="chess"}"#, 1.0),
        ("giftgenius_empty_answers_total", 1.0),
        ("giftgenius_live_updates_total", 1.0),
        ("giftgenius_calls_in_flight", 0.0),
        ("giftgenius_products", 7.0),
        ("giftgenius_generation", 1.0),
    ];
    let operations = server.operations();
    for (series, value) in expected {
        assert_eq!(operations.metric(series), value, "{series}");
    }
    assert_eq!((operations.metric("giftgenius_catalog_age_seconds") / 3_600.0).round(), 24.0);
}

#[cfg(unix)]
#[test]
fn a_stopping_server_turns_unready_but_answers_until_it_has_drained() {
    let shop = Shop::indexed("[server]\ndrain_seconds = 5");
    let mut server = shop.serve();
    let client = server.client();
    server.process.ask_to_stop();
    crate::support::eventually("health says so", || health(&client, "") == ServingStatus::NotServing);
    assert_eq!((server.operations().status_of("/readyz"), server.mcp().status_of("/readyz")), (503, 503));
    assert_eq!(server.operations().status_of("/healthz"), 200);
    assert_eq!(client.gifts_for("chess", 50), ["chess"]);
    assert!(server.process.finish().success());
}

#[cfg(unix)]
#[test]
fn coverage_shows_what_shoppers_asked_for_in_vain() {
    let shop = Shop::indexed("");
    let mut server = shop.serve();
    let client = server.client();
    for (segment, most) in [("dinosaurs", 30), ("dinosaurs", 45), ("chess", 8), ("chess", 50), ("zzprivate", 50)] {
        client.gifts_for(segment, most);
    }
    server.process.ask_to_stop();
    assert!(server.process.finish().success());
    let expected = serde_json::json!([
        { "segment": "dinosaurs", "budgetUpTo": 50, "requests": 2 },
        { "segment": "chess", "budgetUpTo": 10, "requests": 1 },
    ]);
    assert_eq!(shop.command("coverage").json()["unmet"], expected);
}

#[test]
fn a_backlog_of_searches_is_refused_with_a_retryable_error_and_the_server_recovers() {
    let shop = Shop::indexed("[server]\nmax_in_flight = 100");
    let server = shop.serve();
    let client = server.client();
    let misspelt = ["cofee grindr", "wodden chesss", "yogga matt", "gutiar lesons", "socer glovs"];
    client.recommend_gifts(request(&misspelt, 100)).unwrap();
    let outcomes = block_on(async {
        let mut calls = tokio::task::JoinSet::new();
        for mut recommender in std::iter::repeat_n(client.0.recommender(), 1_000) {
            calls.spawn(async move { recommender.recommend_gifts(request(&misspelt, 100)).await });
        }
        calls.join_all().await
    });
    let (answered, refused): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    assert!(answered.len() >= 100 && !refused.is_empty(), "{} were answered", answered.len());
    for outcome in refused {
        assert!(outcome.as_ref().unwrap_err().get_details_retry_info().is_some());
        assert_eq!(refusal(outcome).code, ErrorCode::ServiceUnavailable);
    }
    assert_eq!(client.gifts_for("chess", 100), ["chess"]);
}
