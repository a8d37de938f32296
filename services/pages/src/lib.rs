//! The finder, the assistant's cards and the demo's page. `build.rs` links each from the modules in `browser/`.

use maud::{DOCTYPE, html};
use serde::Serialize;

macro_rules! built {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

macro_rules! inline_page {
    ($script:literal) => {
        concat!(
            r#"<!doctype html><html lang="en"><head><meta charset="utf-8">"#,
            r#"<meta name="viewport" content="width=device-width, initial-scale=1"><title>🎁</title>"#,
            r#"<link rel="icon" href="data:,"></head><body><script>"#,
            "(()=>{",
            built!($script),
            "})()</script></body></html>"
        )
    };
}

/// The cards that an MCP host shows.
pub const WIDGET: &str = inline_page!("widget.js");
/// Hosts the cards as an assistant would. It calls `/mcp` and `/v1/list_choices` on its own origin.
pub const ASSISTANT_PREVIEW: &str = inline_page!("preview.js");

/// A module that the console shares.
pub const SMALL_PICTURES: &str = include_str!("../browser/cards/small-pictures.js");

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'%3E%3Ctext y='16'%3E🎁%3C/text%3E%3C/svg%3E";

/// What the finder knows before its first call.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FinderShop {
    pub name: String,
    pub url: String,
    pub language: String,
    pub currency: String,
    pub countries: Vec<String>,
    pub takes_orders: bool,
    pub accent: Option<String>,
    pub font: Option<String>,
    pub is_sample: bool,
}

pub fn embed_script(shop: &FinderShop) -> String {
    format!("((SHOP)=>{{{}}})({})", built!("finder.js"), serde_json::json!(shop))
}

/// A page that holds only the finder.
pub fn finder_page(shop: &FinderShop) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(shop.language) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (shop.name) }
                link rel="icon" href=(ICON);
            }
            body {
                main { script src="embed.js" data-whole-page {} }
                noscript { a href=(shop.url) { (shop.name) } }
            }
        }
    };
    page.into_string()
}
