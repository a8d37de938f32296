//! Turns the settings into what each crate takes, and checks what TOML's types cannot.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use giftgenius_catalog::{Curation, Gift, Language, LanguageSet, web_link};
use giftgenius_enrich::{EnrichSettings, Server};
use giftgenius_events::EventSettings;
use giftgenius_feeds::RateSources;
use giftgenius_http::Credential;
use giftgenius_orders::{OrderSettings, Owner, Webhook};
use giftgenius_recommender::Settings;
use giftgenius_server::Access;
use giftgenius_taxonomy::ShopTaxonomy;
use jiff::SignedDuration;
use jiff::tz::TimeZone;

use super::Config;

pub(crate) fn read_text(path: &Path, setting: &str) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}, which {setting} names", path.display()))
}

/// The folder that a setting names, or else one in the user's cache.
fn cache(named: Option<&PathBuf>, setting: &str, name: &str) -> Result<PathBuf> {
    let home = || std::env::home_dir().map(|home| home.join(".cache"));
    let users = || std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(home);
    let folder = named.cloned().or_else(|| Some(users()?.join("giftgenius").join(name)));
    folder.with_context(|| format!("this user has no home folder; set {setting}"))
}

impl Config {
    pub(crate) fn storage_cache(&self) -> Result<PathBuf> {
        cache(self.storage.cache.as_ref(), "storage.cache", "indexes")
    }

    pub(crate) fn model_cache(&self) -> Result<PathBuf> {
        cache(self.semantic.cache.as_ref(), "semantic.cache", "models")
    }

    pub(crate) fn curation(&self) -> Result<Curation> {
        let shop = &self.shop;
        for (key, link) in [("url", &shop.url), ("product_url", &shop.product_url)] {
            if let Some(link) = link.as_ref().filter(|link| web_link(link).is_none()) {
                bail!("shop.{key} is {link:?}; give a full address that starts with https://");
            }
        }
        ensure!(
            shop.product_url.as_ref().is_none_or(|link| link.contains("{id}")),
            "shop.product_url needs {{id}} where a product's id goes"
        );
        if let Some((name, factor)) =
            self.catalog.boost.iter().find(|(_, factor)| !(factor.is_finite() && **factor > 0.0))
        {
            bail!(
                "catalog.boost.{name} is {factor}; give a factor from {} to {}",
                Gift::BOOST_RANGE.start(),
                Gift::BOOST_RANGE.end()
            );
        }
        let unknown_zone = |name| anyhow!("shop.timezone is {name:?}; use an IANA name such as Europe/Kyiv");
        let timezone = shop.timezone.as_ref().map(|name| TimeZone::get(name).map_err(|_| unknown_zone(name)));
        Ok(Curation {
            shop_url: shop.url.clone(),
            product_url: shop.product_url.clone(),
            timezone: timezone.transpose()?.unwrap_or(TimeZone::UTC),
            hide: self.catalog.hide.clone(),
            boost: self.catalog.boost.clone(),
        })
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let (shop, defaults) = (&self.shop, Settings::default());
        let spoken = |code: &String| {
            let language = Language::of_locale(code).filter(|language| language.is_spoken());
            language.with_context(|| {
                format!("shop.language is {code:?}; use one of {}", LanguageSet::from_iter(Language::spoken()))
            })
        };
        ensure!(shop.legal_age.is_none_or(|age| (16..=120).contains(&age)), "shop.legal_age must be from 16 to 120");
        let origin = |origin: &String| {
            let host =
                origin.strip_prefix("https://").or(origin.strip_prefix("http://")).unwrap_or("/").trim_end_matches('/');
            let is_plain =
                !host.is_empty() && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"*.-:".contains(&byte));
            ensure!(is_plain, "app.image_origins has {origin:?}; give an origin such as https://*.example.com");
            Ok(origin.trim_end_matches('/').to_owned())
        };
        Ok(Settings {
            name: shop.name.clone(),
            language: shop.language.as_ref().map(spoken).transpose()?.unwrap_or(defaults.language),
            link_params: shop.link_params.clone().into_iter().collect(),
            legal_age: shop.legal_age.map_or(defaults.legal_age, u16::from),
            review_safe: self.app.review_safe,
            image_origins: self.app.image_origins.iter().map(origin).collect::<Result<_>>()?,
            shipping: self.shipping.clone(),
            curation: self.curation()?,
        })
    }

    pub(crate) fn feed_credentials(&self) -> Result<Vec<Credential>> {
        let fault = || anyhow!("feed.headers is wrong; write {{ \"https://shop.example.com\" = \"NAME: VALUE\" }}");
        let headers = self.feed.headers.0.iter();
        headers
            .map(|(origin, header)| {
                header.as_str().and_then(|header| Credential::new(origin, header)).ok_or_else(fault)
            })
            .collect()
    }

    pub(crate) fn enrich_settings(&self) -> Result<EnrichSettings> {
        let (own, defaults) = (self.enrich.clone().unwrap_or_default(), EnrichSettings::default());
        let most = EnrichSettings::MAX_BATCH_SIZE;
        ensure!(own.batch_size.is_none_or(|size| size.get() <= most), "enrich.batch_size must be from 1 to {most}");
        let timeout = Duration::from_secs(own.timeout_seconds.map_or(300, NonZeroU32::get).into());
        let server = own.url.as_ref().map(|url| Server::new(url, own.key.as_deref(), timeout)).transpose();
        Ok(EnrichSettings {
            server: server.map_err(|fault| anyhow!(fault))?,
            model: own.model.unwrap_or(defaults.model),
            max_products: own.max_products.map(usize::from),
            batch_size: own.batch_size.map_or(defaults.batch_size, usize::from),
            concurrency: own.concurrency.map_or(defaults.concurrency, usize::from).min(64),
        })
    }

    pub(crate) fn rate_sources(&self) -> RateSources {
        let currency = self.currency.clone();
        RateSources { file: currency.rates, per_unit: currency.per_unit, indicative: currency.indicative }
    }

    pub(crate) fn shop_taxonomy(&self) -> Result<Option<ShopTaxonomy>> {
        let read = |path: &Path| {
            Ok(ShopTaxonomy { file: path.display().to_string(), text: read_text(path, "catalog.taxonomy")? })
        };
        self.catalog.taxonomy.as_deref().map(read).transpose()
    }

    fn owner(&self, index: &Path, adopts: bool) -> Owner {
        Owner {
            url: self.shop.url.as_deref().and_then(web_link).unwrap_or_default(),
            name: self.shop.name.clone(),
            index: index.canonicalize().as_deref().unwrap_or(index).to_string_lossy().into_owned(),
            adopts,
        }
    }

    /// `index` is the index as it was named, `folder` its directory here, and `home` where a default database goes.
    pub(crate) fn event_settings(&self, index: &Path, folder: &Path, home: &Path) -> Result<EventSettings> {
        let events = &self.events;
        let database = events.database.clone().unwrap_or_else(|| home.join("events.db")).to_string_lossy().into_owned();
        let is_usable =
            !database.contains("://") || database.starts_with("postgres://") || database.starts_with("postgresql://");
        ensure!(is_usable, "events.database must be a file's path or a postgres:// URL");
        Ok(EventSettings {
            database,
            owner: events.database.as_ref().map(|_| self.owner(index, events.adopt)),
            timezone: self.curation()?.timezone,
            keep_for: SignedDuration::from_hours(24 * i64::from(events.keep_days.map_or(30, NonZeroU32::get))),
            index: folder.to_owned(),
        })
    }

    pub(crate) fn order_settings(&self, index: &Path) -> Result<Option<OrderSettings>> {
        let Some(orders) = &self.orders else { return Ok(None) };
        let webhook = match (&orders.webhook_url, &orders.webhook_secret) {
            (Some(url), secret) => Some(Webhook::new(url, secret.as_deref().unwrap_or_default())?),
            (None, _) => None,
        };
        let hours = |count: Option<NonZeroU32>, default, each| {
            SignedDuration::from_hours(i64::from(count.map_or(default, NonZeroU32::get)) * each)
        };
        Ok(Some(OrderSettings {
            database: orders.database.as_deref().unwrap_or(Path::new("orders.db")).to_string_lossy().into_owned(),
            owner: self.owner(index, orders.adopt),
            keep_unpaid_for: orders.keep_unpaid_days.map(|days| hours(Some(days), 0, 24)),
            checkout: orders.checkout,
            shop_url: self.shop.url.as_deref().and_then(web_link).and_then(|link| link.parse().ok()),
            link_params: self.shop.link_params.clone().into_iter().collect(),
            webhook,
            expire_after: hours(orders.expire_after_hours, 72, 1),
            keep_email_for: hours(orders.keep_email_days, 30, 24),
        }))
    }

    pub(crate) fn access(&self) -> Result<Access> {
        let mut access = Access::default();
        access.add_tokens(&self.auth.tokens).map_err(|fault| anyhow!("auth.tokens, {fault}"))?;
        if let Some(path) = &self.auth.tokens_file {
            access
                .add_tokens(&read_text(path, "auth.tokens_file")?)
                .map_err(|fault| anyhow!("{}, {fault}", path.display()))?;
            // An empty file would leave the service open, which its author cannot have meant.
            ensure!(access.has_tokens(), "{} holds no token; add a line such as `read TOKEN`", path.display());
        }
        access.allow_anonymous(&self.auth.anonymous).map_err(|fault| anyhow!("auth.anonymous: {fault}"))?;
        Ok(access)
    }

    /// The certificate chain and the key, as PEM.
    pub(crate) fn tls_identity(&self) -> Result<Option<(String, String)>> {
        match (&self.tls.certificate, &self.tls.key) {
            (Some(chain), Some(key)) => Ok(Some((read_text(chain, "tls.certificate")?, read_text(key, "tls.key")?))),
            (None, None) => Ok(None),
            _ => bail!("TLS needs both tls.certificate and tls.key"),
        }
    }
}
