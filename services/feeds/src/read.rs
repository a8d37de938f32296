//! Recognises a feed's format from its content and reads it as rows.

use std::fs::File;
use std::path::Path;

use giftgenius_catalog::{Progress, clip};
use jiff::Timestamp;

use crate::error::Fault;
use crate::format::{csv, json, xlsx, xml};
use crate::options::FeedOptions;
use crate::platform::{google, yml};
use crate::row::{Notes, Role, Sink};
use crate::source::input::{self, Content, Input, Meter};
use crate::source::{download, is_url};

/// What reading a feed tells about it.
pub(crate) struct Origin {
    /// The file's time, or a download's `Last-Modified`, or else its start.
    pub(crate) time: Timestamp,
    pub(crate) digest: u64,
    pub(crate) notes: Notes,
}

/// Reads the feed at a path or an HTTP(S) URL.
pub(crate) fn read(
    feed: &str,
    options: &FeedOptions,
    progress: &dyn Progress,
    sink: &mut Sink,
) -> Result<Origin, Fault> {
    let (mut notes, meter, mut time) = (Notes::default(), Meter::new(progress), Timestamp::now());
    if is_url(feed) {
        progress.begin("downloading", 0);
        download::each_page(feed, &options.credentials, options.downloads.as_ref(), &mut |page| {
            time = time.min(page.time);
            let (mut products, format) = (0, notes.format);
            read_file(page.file, options, &meter, &mut notes, &mut |row| {
                products += u64::from(row.role != Role::Offer || row.id() == row.product_id());
                sink(row)
            })?;
            // An empty last page has no format of its own.
            notes.format = if products == 0 && !format.is_empty() { format } else { notes.format };
            Ok(products)
        })?;
        notes.warnings.dedup();
    } else if Path::new(feed).is_dir() {
        return Err(Fault::new("this is a folder; name the export inside it"));
    } else {
        let file = File::open(feed).map_err(|error| Fault::new(format!("cannot open it: {error}")))?;
        let modified = file.metadata()?.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        time = time.min(modified.unwrap_or(time));
        read_file(file, options, &meter, &mut notes, sink)?;
    }
    Ok(Origin { time, digest: meter.digest(), notes })
}

fn read_file(
    file: File,
    options: &FeedOptions,
    meter: &Meter,
    notes: &mut Notes,
    sink: &mut Sink,
) -> Result<(), Fault> {
    meter.progress.begin("reading", file.metadata()?.len());
    match input::open(file, options.encoding.as_deref(), meter)? {
        Content::Workbook(file) => xlsx::read(file, options, notes, sink),
        Content::Text(input) => {
            read_text(input, options, notes, sink).map_err(|fault| fault.with_encoding(|| meter.likely_encoding()))
        }
    }
}

fn read_text(input: Input, options: &FeedOptions, notes: &mut Notes, sink: &mut Sink) -> Result<(), Fault> {
    let head = input.head().trim_ascii_start();
    match head.first() {
        None => Err(Fault::new("the file is empty; export the products again")),
        Some(b'<') => read_xml(input, sink).map(|format| notes.format = format),
        _ if json::begins(head) => json::read(input, options, notes, sink),
        _ => csv::read(input, options, notes, sink),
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
            clip(other, 40)
        ))),
    }
}
