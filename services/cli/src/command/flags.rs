//! The flags that say how to read a feed.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use giftgenius_catalog::{Currency, Progress};
use giftgenius_embeddings::{DEFAULT_MODEL, Model};
use giftgenius_feeds::{ColumnMap, DecimalMark, FeedOptions, KeptDownloads};
use serde::{Deserialize, Serialize};

use crate::config::Config;

/// Keeps a value as it was typed, so that it can be remembered.
fn checked<T: FromStr>(text: &str) -> Result<String, T::Err> {
    text.parse::<T>().map(|_| text.to_owned())
}

/// How to read feeds. Each flag overrules its setting in `[feed]` or `[semantic]`.
#[derive(clap::Args, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flags {
    /// The currency of prices that name none
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
    /// The text's encoding, such as windows-1251, where the file does not declare one [default: utf-8]
    #[arg(long)]
    encoding: Option<String>,
    /// Names the column that holds a field, as in title=Name, or one to leave unread, as in ignore=Shelf; may be repeated
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = checked::<ColumnMap>)]
    map: Vec<String>,
    /// point or comma, for prices such as 1.299 that could be read either way
    #[arg(long, value_name = "MARK", value_parser = checked::<DecimalMark>)]
    decimal_mark: Option<String>,
    /// Also read products with a sentence model, which is downloaded the first time
    #[arg(long)]
    semantic: bool,
    /// The model for --semantic: a Hugging Face id or a folder [default: Xenova/all-MiniLM-L6-v2]
    #[arg(long, value_name = "ID|DIR")]
    model: Option<String>,
}

impl Flags {
    /// The model and its name, if one is asked for.
    pub(super) fn model<'a>(&'a self, config: &'a Config, bar: &dyn Progress) -> Result<Option<(Model, &'a str)>> {
        if !self.semantic && self.model.is_none() && !config.semantic.enabled {
            return Ok(None);
        }
        let name = self.model.as_deref().or(config.semantic.model.as_deref()).unwrap_or(DEFAULT_MODEL);
        Ok(Some((Model::load(&giftgenius_embeddings::fetch(name, &config.model_cache()?, bar)?)?, name)))
    }

    pub(super) fn options(&self, config: &Config, downloads: Option<&KeptDownloads>) -> Result<FeedOptions> {
        let feed = &config.feed;
        let ignored = feed.ignore.iter().map(|column| format!("ignore={column}"));
        let of_settings =
            || feed.map.iter().map(|(field, column)| format!("{field}={column}")).chain(ignored).collect();
        let map: Vec<String> = if self.map.is_empty() { of_settings() } else { self.map.clone() };
        let columns = map.iter().map(|pair| pair.parse().map_err(|fault| anyhow!("feed.map: {fault}")));
        let mark = self.decimal_mark.as_ref().or(feed.decimal_mark.as_ref());
        Ok(FeedOptions {
            currency: self.currency.or(feed.currency),
            encoding: self.encoding.clone().or(feed.encoding.clone()),
            columns: columns.collect::<Result<_>>()?,
            decimal_mark: mark
                .map(|mark| mark.parse().map_err(|fault| anyhow!("feed.decimal_mark: {fault}")))
                .transpose()?,
            credentials: config.feed_credentials()?,
            downloads: downloads.cloned(),
        })
    }

    /// These flags, with the earlier ones that they do not overrule.
    pub(super) fn completed_by(&self, earlier: &Self) -> Self {
        let field = |pair: &String| pair.split('=').next().map(str::to_lowercase);
        let column = |pair: &String| pair.split_once('=').map(|(_, column)| column.to_lowercase());
        let ignores = |pair: &String| field(pair).as_deref() == Some("ignore");
        let overrules =
            |new, old| if ignores(new) || ignores(old) { column(new) == column(old) } else { field(new) == field(old) };
        let still_mapped = earlier.map.iter().filter(|old| !self.map.iter().any(|new| overrules(new, old)));
        Self {
            currency: self.currency.or(earlier.currency),
            encoding: self.encoding.clone().or(earlier.encoding.clone()),
            map: still_mapped.chain(&self.map).cloned().collect(),
            decimal_mark: self.decimal_mark.clone().or(earlier.decimal_mark.clone()),
            semantic: self.semantic || earlier.semantic,
            model: self.model.clone().or(earlier.model.clone()),
        }
    }

    /// As they would be typed.
    pub(super) fn typed(&self) -> Vec<String> {
        let single = [
            ("currency", self.currency.map(|currency| currency.to_string())),
            ("encoding", self.encoding.clone()),
            ("decimal-mark", self.decimal_mark.clone()),
            ("model", self.model.clone()),
        ];
        let single = single.into_iter().filter_map(|(flag, value)| Some(format!("--{flag} {}", value?)));
        let mapped = self.map.iter().map(|pair| format!("--map {pair}"));
        single.chain(mapped).chain(self.semantic.then(|| "--semantic".to_owned())).collect()
    }
}
