//! Which sites' pages may call the API.

use std::sync::Arc;
use std::time::Duration;

use giftgenius_tools::Tools;
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, Method};
use tower_http::cors::{AllowOrigin, CorsLayer};
use url::Url;

/// The longest for which Chromium keeps a preflight's answer.
const PREFLIGHT_LASTS: Duration = Duration::from_secs(2 * 60 * 60);

/// Shops answer both with and without `www.`.
fn is_shops(origin: &str, shop_url: &str) -> bool {
    let bare = |origin: &str| origin.replacen("://www.", "://", 1);
    Url::parse(shop_url).is_ok_and(|url| bare(&url.origin().ascii_serialization()) == bare(origin))
}

pub(crate) fn cors(tools: Tools, listed: Vec<String>) -> CorsLayer {
    let listed = Arc::new(listed);
    let is_allowed = move |origin: HeaderValue, _: &_| async move {
        let origin = origin.to_str().unwrap_or_default();
        listed.iter().any(|own| own == origin || own == "*") || is_shops(origin, &tools.shop().await.url)
    };
    CorsLayer::new()
        .allow_origin(AllowOrigin::async_predicate(is_allowed))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([CONTENT_TYPE])
        .expose_headers([RETRY_AFTER, crate::api::ANSWER_ID])
        .max_age(PREFLIGHT_LASTS)
}
