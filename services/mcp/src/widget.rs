//! The widget as an MCP resource.

use giftgenius_pages::WIDGET;
use giftgenius_proto::v1;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::adapter::FOR_MODEL;

pub(crate) const WIDGET_MIME: &str = "text/html;profile=mcp-app";
/// Hosts cache a widget by its URI, so the rest is a hash. Every name that starts so is answered.
pub(crate) const WIDGET_PREFIX: &str = "ui://giftgenius/gifts-";

/// Changes with the widget and with the origins that it may use, since hosts cache both.
pub(crate) fn widget_uri(shop: &v1::GetShopResponse) -> String {
    let hash = Sha256::new().chain_update(WIDGET).chain_update(shop.image_origins.join(" ")).chain_update(&shop.url);
    format!("{WIDGET_PREFIX}{}.html", &format!("{:x}", hash.finalize())[..12])
}

pub(crate) fn widget_meta(shop: &v1::GetShopResponse, domain: Option<&str>) -> Value {
    let shop_uri = shop.url.parse::<http::Uri>().ok();
    let shop_origin = shop_uri.and_then(|uri| Some(format!("{}://{}", uri.scheme()?, uri.authority()?)));
    let mut meta = json!({
        "ui": {
            "csp": { "resourceDomains": shop.image_origins, "connectDomains": [] },
            "prefersBorder": false,
            "availableDisplayModes": ["inline", "fullscreen"],
        },
        "openai/widgetDescription": FOR_MODEL.widget_description,
        "openai/widgetCSP": {
            "resource_domains": shop.image_origins,
            "connect_domains": [],
            "redirect_domains": Vec::from_iter(shop_origin),
        },
    });
    // Not `ui.domain`: each host wants its own form there, and some render nothing for another's.
    if let Some(domain) = domain {
        meta["openai/widgetDomain"] = domain.into();
    }
    meta
}
