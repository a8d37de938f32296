//! The settings of MCP, of the JSON API and of the platforms' webhooks.

use std::num::NonZeroU32;

use anyhow::{Context, Result, anyhow, ensure};
use giftgenius_mcp::{AdapterSettings, Listing};
use giftgenius_tools::Limits;
use giftgenius_web::{Look, WebSettings};
use giftgenius_webhooks::WebhookSettings;
use url::Url;

use super::{Config, read_text};

const CALLS_PER_SECOND: NonZeroU32 = NonZeroU32::new(10_000).unwrap();
const SHOPPER_CALLS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(120).unwrap();
/// An office or a mobile network puts many shoppers behind one address.
const ADDRESS_CALLS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(600).unwrap();
const ORDERS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(30).unwrap();

/// As a browser sends it.
fn origin(text: &str) -> Result<String> {
    let url = Url::parse(text).ok().filter(|url| url.scheme().starts_with("http") && !text.contains('*'));
    let origin = url.map(|url| url.origin().ascii_serialization()).or((text == "*").then(|| text.to_owned()));
    origin
        .with_context(|| format!("web.allowed_origins has {text:?}; give an origin such as https://example.com, or *"))
}

impl Config {
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            orders_per_minute: self.mcp.orders_per_minute.unwrap_or(ORDERS_PER_MINUTE),
            calls_per_second: self.mcp.calls_per_second.unwrap_or(CALLS_PER_SECOND),
            shopper_calls_per_minute: self.mcp.shopper_calls_per_minute.unwrap_or(SHOPPER_CALLS_PER_MINUTE),
            address_calls_per_minute: self.web.calls_per_minute.unwrap_or(ADDRESS_CALLS_PER_MINUTE),
        }
    }

    pub(crate) fn listing(&self) -> Result<Listing> {
        let (own, usual) = (self.app.clone(), Listing::default());
        let listing = Listing {
            name: own.name.unwrap_or(usual.name),
            subtitle: own.subtitle.unwrap_or(usual.subtitle),
            description: own.description.unwrap_or(usual.description),
            category: own.category.unwrap_or(usual.category),
            starters: own.starters.unwrap_or(usual.starters),
            icon: own.icon.map_or(Ok(usual.icon), |path| read_text(&path, "app.icon"))?,
            positive_tests: own.positive_tests.unwrap_or(usual.positive_tests),
            negative_tests: own.negative_tests.unwrap_or(usual.negative_tests),
        };
        listing.check().map_err(|fault| anyhow!(fault))?;
        Ok(listing)
    }

    pub(crate) fn adapter_settings(&self) -> Result<AdapterSettings> {
        Ok(AdapterSettings {
            listing: self.listing()?,
            allowed_hosts: self.mcp.allowed_hosts.clone(),
            allowed_origins: self.mcp.allowed_origins.clone(),
            widget_domain: self.app.widget_domain.clone(),
            challenge_token: self.app.challenge_token.as_ref().map(|token| token.trim().to_owned()),
        })
    }

    pub(crate) fn webhook_settings(&self) -> Result<WebhookSettings> {
        let secret = |name: &str, text: &Option<String>| {
            let text = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
            let is_long = text.is_none_or(|text| text.len() >= 16);
            ensure!(is_long, "webhooks.{name} is under 16 characters, so it could be guessed; use a longer one");
            Ok(text.map(str::to_owned))
        };
        Ok(WebhookSettings {
            shopify_secret: secret("shopify_secret", &self.webhooks.shopify_secret)?,
            woocommerce_secret: secret("woocommerce_secret", &self.webhooks.woocommerce_secret)?,
            currency: self.feed.currency,
        })
    }

    pub(crate) fn web_settings(&self) -> Result<WebSettings> {
        let (accent, font) = (self.web.accent.clone(), self.web.font.clone());
        let is_colour = |text: &str| {
            text.strip_prefix('#')
                .is_some_and(|hex| [3, 6].contains(&hex.len()) && hex.bytes().all(|it| it.is_ascii_hexdigit()))
        };
        ensure!(
            accent.as_deref().is_none_or(is_colour),
            "web.accent is {:?}; give a colour such as \"#0a7d55\"",
            accent.unwrap_or_default()
        );
        Ok(WebSettings {
            allowed_origins: self.web.allowed_origins.iter().map(|text| origin(text.trim())).collect::<Result<_>>()?,
            look: Look { accent, font, is_sample: false },
        })
    }
}
