//! The OpenAPI document, from the tools' own schemas.

use giftgenius_proto::v1;
use giftgenius_tools::{Audience, Definition, Role, definitions};
use serde_json::{Map, Value, json};

const FAILURES: [(&str, &str); 7] = [
    ("400", "An argument is wrong; the message says how"),
    ("404", "There is no such gift"),
    ("409", "Stock, price, region or an earlier order stands in the way"),
    ("413", "The body is too large"),
    ("415", "The body is not sent as application/json"),
    ("429", "There have been too many calls"),
    ("503", "The service cannot be reached"),
];

fn content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn path(Definition { name, role, text, input, output, .. }: Definition) -> (String, Value) {
    let mut responses = json!({ "200": { "description": "The answer", "content": content(output.into()) } });
    if role == Role::Lists {
        let header = json!({ "description": "For record_click and create_gift_order", "schema": { "type": "string" } });
        responses["200"]["headers"] = json!({ crate::api::ANSWER_ID.as_str(): header });
    }
    for (status, description) in FAILURES {
        let failure = content(json!({ "$ref": "#/components/schemas/Failure" }));
        responses[status] = json!({ "description": description, "content": failure });
    }
    let operation = json!({
        "operationId": name,
        "summary": text.title,
        "description": text.description,
        "requestBody": { "required": true, "content": content(input.into()) },
        "responses": responses,
    });
    (format!("/v1/{name}"), json!({ "post": operation }))
}

pub(crate) fn document(shop: &v1::GetShopResponse) -> Value {
    let error = json!({
        "type": "object",
        "required": ["code", "message", "retryable"],
        "properties": { "code": { "type": "string" }, "message": { "type": "string" }, "retryable": { "type": "boolean" } },
    });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "GiftGenius", "version": env!("CARGO_PKG_VERSION") },
        // Relative to this document, since a proxy may serve the API under a path.
        "servers": [{ "url": ".." }],
        "paths": definitions(shop, Audience::Program).into_iter().map(path).collect::<Map<_, _>>(),
        "components": { "schemas": { "Failure": {
            "type": "object",
            "required": ["ok", "error"],
            "properties": { "ok": { "const": false }, "error": error },
        } } },
    })
}
