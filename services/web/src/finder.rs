//! `GET /` and `GET /embed.js`

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use giftgenius_pages::{FinderShop, embed_script, finder_page};
use giftgenius_tools::Tools;
use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use tower_http::compression::CompressionLayer;

const POLICY: &str =
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src * data:; base-uri 'none'; form-action 'none'";

#[derive(Clone, Debug, Default)]
pub struct Look {
    /// As `#RRGGBB`.
    pub accent: Option<String>,
    /// A CSS font family.
    pub font: Option<String>,
    /// The shop is made up, so its links are shown and not followed.
    pub is_sample: bool,
}

type Site = State<Arc<(Tools, Look)>>;

/// The shop, and for how long a browser may keep what is made of it.
async fn shop(State(site): Site) -> (FinderShop, &'static str) {
    let (known, Look { accent, font, is_sample }) = (site.0.shop().await, site.1.clone());
    let shop = FinderShop {
        name: known.name.clone(),
        url: known.url.clone(),
        language: known.language.clone(),
        currency: known.catalog_currency.clone(),
        countries: known.shipping_countries.clone(),
        takes_orders: known.takes_orders,
        accent,
        font,
        is_sample,
    };
    let has_answered = !known.catalog_currency.is_empty();
    (shop, if has_answered { "public, max-age=300" } else { "no-store" })
}

async fn page(site: Site) -> impl IntoResponse {
    let (shop, caching) = shop(site).await;
    ([(CACHE_CONTROL, caching), (CONTENT_SECURITY_POLICY, POLICY)], Html(finder_page(&shop)))
}

async fn script(site: Site) -> impl IntoResponse {
    let (shop, caching) = shop(site).await;
    let kind = "text/javascript; charset=utf-8";
    ([(CACHE_CONTROL, caching), (CONTENT_TYPE, kind), (X_CONTENT_TYPE_OPTIONS, "nosniff")], embed_script(&shop))
}

pub(crate) fn router(tools: Tools, look: Look) -> Router {
    let router = Router::new().route("/", get(page)).route("/embed.js", get(script));
    router.layer(CompressionLayer::new()).with_state(Arc::new((tools, look)))
}
