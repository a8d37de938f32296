//! The settings, all optional. `docs/configuration.md` describes them.

mod load;
mod resolve;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use giftgenius_catalog::{Currency, Language, Shipping};
use giftgenius_orders::Checkout;
use giftgenius_recommender::grpc::Scope;
use rust_decimal::Decimal;
use serde::Deserialize;

pub(crate) use self::resolve::read_text;

macro_rules! sections {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[derive(Clone, Default, Deserialize)]
            #[serde(default, deny_unknown_fields)]
            pub(crate) struct $name {
                $(pub(crate) $field: $type,)*
            }
        )*
    };
}

sections! {
    Config {
        shop: Shop,
        catalog: Catalog,
        currency: Currencies,
        feed: Feed,
        refresh: Refresh,
        semantic: Semantic,
        storage: Storage,
        shipping: Shipping,
        orders: Option<Orders>,
        app: App,
        mcp: Mcp,
        server: Server,
        auth: Auth,
        tls: Tls,
        upstream: Upstream,
        log: Log,
    }
    Shop {
        name: String,
        url: Option<String>,
        product_url: Option<String>,
        link_params: BTreeMap<String, String>,
        language: Option<String>,
        timezone: Option<String>,
        legal_age: Option<u8>,
    }
    Catalog {
        hide: Vec<String>,
        boost: BTreeMap<String, f32>,
        taxonomy: Option<PathBuf>,
    }
    Currencies {
        catalog: Option<Currency>,
        rates: Option<PathBuf>,
        per_unit: BTreeMap<Currency, Decimal>,
        indicative: bool,
    }
    Feed {
        currency: Option<Currency>,
        encoding: Option<String>,
        map: BTreeMap<String, String>,
        decimal_mark: Option<String>,
    }
    Refresh {
        feeds: Vec<PathBuf>,
        every_minutes: Option<f64>,
    }
    Semantic {
        enabled: bool,
        model: Option<String>,
        languages: Vec<Language>,
        cache: Option<PathBuf>,
    }
    Storage {
        cache: Option<PathBuf>,
    }
    Orders {
        database: Option<PathBuf>,
        checkout: Checkout,
        webhook_url: Option<String>,
        webhook_secret: Option<String>,
        expire_after_hours: Option<NonZeroU32>,
        keep_email_days: Option<NonZeroU32>,
    }
    App {
        review_safe: bool,
        image_origins: Vec<String>,
        widget_domain: Option<String>,
    }
    Mcp {
        allowed_hosts: Vec<String>,
        allowed_origins: Vec<String>,
        calls_per_second: Option<NonZeroU32>,
        shopper_calls_per_minute: Option<NonZeroU32>,
    }
    Server {
        max_in_flight: Option<NonZeroUsize>,
        drain_seconds: u16,
    }
    Auth {
        tokens: String,
        tokens_file: Option<PathBuf>,
        anonymous: Vec<Scope>,
    }
    Tls {
        certificate: Option<PathBuf>,
        key: Option<PathBuf>,
    }
    Upstream {
        token: Option<String>,
        ca: Option<PathBuf>,
    }
    Log {
        level: Option<String>,
        format: Option<LogFormat>,
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Text,
    Json,
}
