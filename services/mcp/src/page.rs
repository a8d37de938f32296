//! The widget and the demo page: each one HTML text, joined from its files.

use std::sync::LazyLock;

use giftgenius_proto::v1;
use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::app::APP;

pub(crate) const WIDGET_MIME: &str = "text/html;profile=mcp-app";
/// Hosts cache a widget by its URI, so the rest is a hash. Every name that starts so is answered.
pub(crate) const WIDGET_PREFIX: &str = "ui://giftgenius/gifts-";

pub(crate) static WIDGET: LazyLock<String> = LazyLock::new(|| assemble(&include_dir!("$CARGO_MANIFEST_DIR/widget")));

fn assemble(folder: &Dir) -> String {
    let text = |name: &str| folder.get_file(name).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let mut scripts: Vec<_> = folder.get_dir("scripts").into_iter().flat_map(Dir::files).collect();
    scripts.sort_by_key(|file| file.path());
    let scripts: Vec<&str> = scripts.into_iter().filter_map(|file| file.contents_utf8()).collect();
    text("index.html").replacen("/*STYLES*/", text("styles.css"), 1).replacen("/*SCRIPTS*/", &scripts.join("\n"), 1)
}

/// Changes with the widget and with the origins that it may use, since hosts cache both.
pub(crate) fn widget_uri(shop: &v1::GetShopResponse) -> String {
    let hash = Sha256::new().chain_update(&*WIDGET).chain_update(shop.image_origins.join(" ")).chain_update(&shop.url);
    format!("{WIDGET_PREFIX}{}.html", &format!("{:x}", hash.finalize())[..12])
}

pub(crate) fn widget_meta(shop: &v1::GetShopResponse, domain: Option<&str>) -> Value {
    let shop_uri = shop.url.parse::<http::Uri>().ok();
    let shop_origin = shop_uri.and_then(|uri| Some(format!("{}://{}", uri.scheme()?, uri.authority()?)));
    let mut meta = json!({
        "ui": { "csp": { "resourceDomains": shop.image_origins, "connectDomains": [] }, "prefersBorder": false },
        "openai/widgetDescription": APP.widget_description,
        "openai/widgetCSP": {
            "resource_domains": shop.image_origins,
            "connect_domains": [],
            "redirect_domains": Vec::from_iter(shop_origin),
        },
    });
    if let Some(domain) = domain {
        meta["ui"]["domain"] = domain.into();
    }
    meta
}

/// What the demo page's form starts with.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DemoShop {
    pub name: String,
    /// The catalog's own first.
    pub currencies: Vec<String>,
    pub rates_note: String,
    pub budget: u64,
}

/// A page that hosts the widget behind a form. It calls `/mcp` on its own origin.
pub fn demo_page(shop: &DemoShop) -> String {
    // Inside a script, `<` could end the element.
    let shop = json!(shop).to_string().replace('<', "\\u003c");
    assemble(&include_dir!("$CARGO_MANIFEST_DIR/demo-page")).replacen("\"/*SHOP*/\"", &shop, 1)
}
