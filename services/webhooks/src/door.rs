//! The addresses, the signatures and the answers.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::routing::post;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use giftgenius_catalog::Currency;
use giftgenius_index::Role;
use giftgenius_server::Service;
use hmac::{Hmac, Mac};
use http::{HeaderMap, StatusCode};
use sha2::Sha256;
use tokio::sync::Mutex;

use crate::delivery::{Delivery, Outcome, Refusal};
use crate::{shopify, woocommerce};

/// Several times a product with the longest description and the most variants that Shopify sends.
const MAX_BODY_BYTES: usize = 4 << 20;

#[derive(Clone, Default)]
pub struct WebhookSettings {
    pub shopify_secret: Option<String>,
    pub woocommerce_secret: Option<String>,
    /// That of the shop's prices. With none it is a product's own so far, or the catalog's.
    pub currency: Option<Currency>,
}

#[derive(Clone, Copy, PartialEq)]
enum Platform {
    Shopify,
    WooCommerce,
}

struct Door {
    platform: Platform,
    secret: String,
    service: Arc<Service>,
    currency: Option<Currency>,
    /// A delivery builds on what those before it have left.
    turn: Mutex<()>,
}

/// The status, the outcome's name in the metrics, and what the shop's log of deliveries shows.
type Answer = (StatusCode, &'static str, String);

impl Door {
    fn is_signed(&self, headers: &HeaderMap, body: &[u8]) -> bool {
        let header = match self.platform {
            Platform::Shopify => "x-shopify-hmac-sha256",
            Platform::WooCommerce => "x-wc-webhook-signature",
        };
        let signature = headers.get(header).and_then(|value| BASE64_STANDARD.decode(value).ok());
        let mac = Hmac::<Sha256>::new_from_slice(self.secret.as_bytes()).ok();
        mac.zip(signature).is_some_and(|(mac, signature)| mac.chain_update(body).verify_slice(&signature).is_ok())
    }

    async fn answer(&self, headers: &HeaderMap, body: &[u8]) -> Answer {
        let fine = |name: &'static str| (StatusCode::OK, name, name.replace('_', " "));
        // WooCommerce does not sign the ping with which it tries an address.
        if self.platform == Platform::WooCommerce && body.starts_with(b"webhook_id=") {
            return fine("ping");
        } else if !self.is_signed(headers, body) {
            let fix = "the signature is wrong or missing; give the shop and the server the same secret";
            return (StatusCode::UNAUTHORIZED, "bad_signature", fix.to_owned());
        } else if self.service.index.role() == Role::Follower {
            let fix = "this server is a replica; send webhooks to the one that takes live updates";
            return (StatusCode::SERVICE_UNAVAILABLE, "failed", fix.to_owned());
        }
        let (body, _turn) = (serde_json::from_slice(body).unwrap_or_default(), self.turn.lock().await);
        let delivery = Delivery { service: &self.service, currency: self.currency, headers, body: &body };
        let outcome = match self.platform {
            Platform::Shopify => shopify::take(&delivery).await,
            Platform::WooCommerce => woocommerce::take(&delivery).await,
        };
        match outcome {
            Ok(Outcome::Applied) => fine("applied"),
            Ok(Outcome::PassedOver) => fine("passed_over"),
            Ok(Outcome::UnknownTopic) => fine("unknown_topic"),
            Ok(Outcome::UnknownProduct) => fine("unknown_product"),
            Err(refusal @ Refusal::Lacks(_)) => (StatusCode::BAD_REQUEST, "bad_body", refusal.to_string()),
            Err(error) => {
                tracing::error!(%error, "cannot store what a webhook of the shop brought");
                (StatusCode::SERVICE_UNAVAILABLE, "failed", "it could not be stored; send it again".to_owned())
            }
        }
    }
}

/// Has `/webhooks/shopify` and `/webhooks/woocommerce`, each only if its secret is set.
pub fn router(service: &Arc<Service>, settings: WebhookSettings) -> Router {
    let platforms = [
        (Platform::Shopify, "shopify", settings.shopify_secret),
        (Platform::WooCommerce, "woocommerce", settings.woocommerce_secret),
    ];
    let mut router = Router::new();
    for (platform, name, secret) in platforms {
        let Some(secret) = secret else { continue };
        let door =
            Door { platform, secret, service: service.clone(), currency: settings.currency, turn: Mutex::new(()) };
        let door = Arc::new(door);
        let take = async move |headers: HeaderMap, body: Bytes| {
            // In a task of its own, it is finished even if the sender hangs up.
            let answer = tokio::spawn(async move {
                let (status, outcome, text) = door.answer(&headers, &body).await;
                door.service.count_webhook(name, outcome);
                (status, text + "\n")
            });
            answer.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
        };
        router = router.route(&format!("/webhooks/{name}"), post(take).layer(DefaultBodyLimit::max(MAX_BODY_BYTES)));
    }
    router
}
