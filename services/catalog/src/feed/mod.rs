//! Recognises a feed's format from its content and reads it as [`Row`]s.

mod acp;
mod columns;
pub(crate) mod download;
mod google;
mod input;
mod json;
mod meta;
pub(crate) mod row;
pub(crate) mod shopify_csv;
mod shopify_json;
mod table;
mod woocommerce;
mod xlsx;
mod xml;
mod yml;

use std::fs::File;
use std::path::Path;

use jiff::Timestamp;

pub use self::columns::ColumnMap;
use self::input::{Content, Input};
use self::row::Row;
use crate::error::Fault;
use crate::{Currency, DecimalMark, Progress};

/// What a feed cannot say about itself.
#[derive(Clone, Debug, Default)]
pub struct FeedOptions {
    /// For prices that name none.
    pub currency: Option<Currency>,
    /// A WHATWG label such as `windows-1251`, for text with no byte order mark.
    pub encoding: Option<String>,
    pub columns: Vec<ColumnMap>,
    pub decimal_mark: Option<DecimalMark>,
}

/// Takes each row that a reader finds.
pub(crate) type Sink<'a> = dyn FnMut(Row) -> Result<(), Fault> + 'a;

/// What reading a feed tells about it.
pub(crate) struct Origin {
    pub(crate) format: &'static str,
    /// The file's time, or the start of its download.
    pub(crate) time: Timestamp,
    /// What was left unread.
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn is_url(feed: &str) -> bool {
    feed.split_once("://").is_some_and(|(scheme, _)| matches!(&*scheme.to_ascii_lowercase(), "http" | "https"))
}

/// A feed's name for messages, without the password or token that a URL may carry.
pub(crate) fn display_name(feed: &str) -> String {
    match url::Url::parse(feed) {
        Ok(url) if is_url(feed) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        _ => feed.to_owned(),
    }
}

/// Reads the feed at a path or an HTTP(S) URL.
pub(crate) fn read(
    feed: &str,
    options: &FeedOptions,
    progress: &dyn Progress,
    sink: &mut Sink,
) -> Result<Origin, Fault> {
    let mut warnings = Vec::new();
    if is_url(feed) {
        let time = Timestamp::now();
        let format = download::each_page(feed, progress, &mut |file| {
            let mut rows = 0;
            let format = read_file(file, options, progress, &mut warnings, &mut |row| {
                rows += 1;
                sink(row)
            })?;
            Ok((format, rows))
        })?;
        warnings.dedup();
        return Ok(Origin { format, time, warnings });
    }
    if Path::new(feed).is_dir() {
        return Err(Fault::new("this is a folder; name the export inside it"));
    }
    let file = File::open(feed).map_err(|error| Fault::new(format!("cannot open it: {error}")))?;
    let modified = file.metadata()?.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    let time = modified.unwrap_or(Timestamp::MAX).min(Timestamp::now());
    let format = read_file(file, options, progress, &mut warnings, sink)?;
    Ok(Origin { format, time, warnings })
}

fn read_file(
    file: File,
    options: &FeedOptions,
    progress: &dyn Progress,
    warnings: &mut Vec<String>,
    sink: &mut Sink,
) -> Result<&'static str, Fault> {
    progress.begin("reading", file.metadata()?.len());
    match input::open(file, options.encoding.as_deref(), progress)? {
        Content::Workbook(file) => xlsx::read(file, options, warnings, sink),
        Content::Text(input) => read_text(input, options, warnings, sink),
    }
}

fn read_text(
    input: Input,
    options: &FeedOptions,
    warnings: &mut Vec<String>,
    sink: &mut Sink,
) -> Result<&'static str, Fault> {
    let head = input.head().trim_ascii_start();
    match head.first() {
        None => Err(Fault::new("the file is empty; export the products again")),
        Some(b'<') => read_xml(input, sink),
        _ if json::begins(head) => json::read(input, options, warnings, sink),
        _ => table::read_csv(input, options, warnings, sink),
    }
}

fn read_xml(input: Input, sink: &mut Sink) -> Result<&'static str, Fault> {
    let mut document = xml::Document::new(input);
    match document.root()?.as_str() {
        "yml_catalog" => yml::read(document, sink),
        "rss" | "feed" | "rdf" => google::read_xml(document, sink),
        "html" | "head" | "body" | "h1" | "title" | "meta" | "script" | "div" | "p" | "pre" | "br" => {
            Err(xml::web_page())
        }
        other => Err(Fault::new(format!(
            "XML that starts with <{}> is not a feed that can be read; use YML or a Google Merchant feed",
            crate::clip(other, 40)
        ))),
    }
}
