//! The settings, all optional. `docs/configuration.md` describes them.

mod fronts;
mod kept;
mod load;
mod resolve;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use giftgenius_catalog::{Currency, Language, Shipping};
use giftgenius_mcp::TestCase;
use giftgenius_orders::Checkout;
use giftgenius_server::Scope;
use rust_decimal::Decimal;
use serde::Deserialize;

pub(crate) use self::kept::Kept;
pub(crate) use self::resolve::read_text;

/// How the settings were given.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub(crate) has_file: bool,
    /// The file's and the environment's, together.
    table: toml::Table,
}

/// A table that no error quotes.
#[derive(Clone, Default)]
pub(crate) struct SecretTable(toml::Table);

impl<'de> Deserialize<'de> for SecretTable {
    fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let fault =
            |_| serde::de::Error::custom("expected a table, as in { \"https://shop.example.com\" = \"NAME: VALUE\" }");
        toml::Table::deserialize(source).map(Self).map_err(fault)
    }
}

macro_rules! sections {
    ($($name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            #[derive(Clone, Default, Deserialize)]
            #[serde(default, deny_unknown_fields)]
            pub(crate) struct $name {
                $($(#[$about])* pub(crate) $field: $type,)*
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
        enrich: Option<Enrich>,
        storage: Storage,
        shipping: Shipping,
        orders: Option<Orders>,
        events: Events,
        webhooks: Webhooks,
        app: App,
        mcp: Mcp,
        web: Web,
        server: Server,
        auth: Auth,
        tls: Tls,
        upstream: Upstream,
        log: Log,
        #[serde(skip)]
        origin: Origin,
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
        ignore: Vec<String>,
        decimal_mark: Option<String>,
        headers: SecretTable,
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
    Enrich {
        url: Option<String>,
        model: Option<String>,
        key: Option<String>,
        max_products: Option<NonZeroUsize>,
        batch_size: Option<NonZeroUsize>,
        concurrency: Option<NonZeroUsize>,
        timeout_seconds: Option<NonZeroU32>,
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
        keep_unpaid_days: Option<NonZeroU32>,
        adopt: bool,
    }
    Events {
        enabled: Option<bool>,
        database: Option<PathBuf>,
        keep_days: Option<NonZeroU32>,
        adopt: bool,
    }
    Webhooks {
        shopify_secret: Option<String>,
        woocommerce_secret: Option<String>,
    }
    App {
        review_safe: bool,
        image_origins: Vec<String>,
        widget_domain: Option<String>,
        challenge_token: Option<String>,
        name: Option<String>,
        subtitle: Option<String>,
        description: Option<String>,
        category: Option<String>,
        starters: Option<Vec<String>>,
        icon: Option<PathBuf>,
        positive_tests: Option<Vec<TestCase>>,
        negative_tests: Option<Vec<TestCase>>,
    }
    Web {
        allowed_origins: Vec<String>,
        accent: Option<String>,
        font: Option<String>,
        calls_per_minute: Option<NonZeroU32>,
    }
    Mcp {
        allowed_hosts: Vec<String>,
        allowed_origins: Vec<String>,
        calls_per_second: Option<NonZeroU32>,
        shopper_calls_per_minute: Option<NonZeroU32>,
        orders_per_minute: Option<NonZeroU32>,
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
