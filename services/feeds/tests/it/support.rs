//! Imports bytes as a feed, and serves them on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use flate2::write::GzEncoder;
use giftgenius_catalog::{Curation, Currency, Gift, Silent, Variant};
use giftgenius_feeds::{Cause, FeedError, FeedOptions, Import, RateSources, Report};
use tempfile::NamedTempFile;

#[derive(Debug)]
pub(crate) struct Catalog {
    pub(crate) gifts: Vec<Gift>,
    pub(crate) report: Report,
}

impl Catalog {
    /// Each variant's id and regular price, and its stock where that is counted.
    pub(crate) fn offers(&self) -> Vec<String> {
        let offer = |variant: &Variant| match variant.stock {
            Some(count) => format!("{}: {}, {count} left", variant.id, variant.price),
            None => format!("{}: {}", variant.id, variant.price),
        };
        self.gifts.iter().flat_map(|gift| &gift.variants).map(offer).collect()
    }

    /// What a shopper would meet of each variant: its product, options, price today, supply and wait.
    pub(crate) fn shelf(&self) -> Vec<String> {
        let now = jiff::Timestamp::now();
        let line = |gift: &Gift, variant: &Variant| {
            let options = Some(variant.option_values()).filter(|values| !values.is_empty());
            let supply = variant.supply().map(|count| format!("{count} left"));
            let wait =
                Some(variant.days_to_dispatch(now)).filter(|days| *days > 0).map(|days| format!("in {days} days"));
            let parts = [Some(gift.id.0.clone()), options, Some(variant.offer(now).price.to_string()), supply, wait];
            parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        };
        self.gifts.iter().flat_map(|gift| gift.variants.iter().map(|variant| line(gift, variant))).collect()
    }

    pub(crate) fn problems(&self) -> Vec<(u64, Cause)> {
        self.report.problems.iter().map(|problem| (problem.line, problem.cause)).collect()
    }
}

/// A shop's settings. By default, prices that name no currency are in US dollars.
pub(crate) struct Shop {
    pub(crate) options: FeedOptions,
    pub(crate) curation: Curation,
    pub(crate) rates: RateSources,
}

impl Default for Shop {
    fn default() -> Self {
        let options = FeedOptions { currency: Some(Currency::USD), ..FeedOptions::default() };
        Self { options, curation: Curation::default(), rates: RateSources::default() }
    }
}

impl Shop {
    pub(crate) fn with(change: impl FnOnce(&mut Self)) -> Self {
        let mut shop = Self::default();
        change(&mut shop);
        shop
    }

    pub(crate) fn at(url: &str) -> Self {
        Self::with(|shop| shop.curation.shop_url = Some(url.to_owned()))
    }

    pub(crate) fn mapping(maps: &[&str]) -> Self {
        Self::with(|shop| shop.options.columns = maps.iter().map(|map| map.parse().unwrap()).collect())
    }

    /// The catalog, or the message that refuses it.
    pub(crate) fn import(&self, feeds: &[String]) -> Result<Catalog, String> {
        let scratch = tempfile::tempdir().unwrap();
        self.import_in(feeds, scratch.path()).map_err(|error| error.to_string())
    }

    fn import_in(&self, feeds: &[String], scratch: &Path) -> Result<Catalog, FeedError> {
        let feeds: Vec<_> = feeds.iter().map(|feed| (feed.clone(), self.options.clone())).collect();
        let import = Import::read(&feeds, scratch, &Silent)?;
        let rates = self.rates.load(import.main_currency().unwrap_or(Currency::USD))?;
        let mut gifts = Vec::new();
        let report = import.gifts(&self.curation, &rates, &Silent, |batch| {
            gifts.extend(batch);
            Ok::<(), FeedError>(())
        })?;
        Ok(Catalog { gifts, report })
    }

    pub(crate) fn read(&self, bytes: impl AsRef<[u8]>) -> Result<Catalog, String> {
        let feed = file(bytes);
        self.import(&[path_of(&feed)])
    }
}

/// A file with no extension, so that only its content can tell its format.
pub(crate) fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

pub(crate) fn path_of(file: &NamedTempFile) -> String {
    file.path().to_str().unwrap().to_owned()
}

#[track_caller]
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Catalog {
    Shop::default().read(bytes).unwrap()
}

#[track_caller]
pub(crate) fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Shop::default().read(bytes).unwrap_err()
}

#[track_caller]
pub(crate) fn assert_says(message: &str, words: &str) {
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn response(status: u16, body: impl AsRef<[u8]>) -> Vec<u8> {
    response_with(status, "Server: test", body)
}

pub(crate) fn response_with(status: u16, header: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head =
        format!("HTTP/1.1 {status} Status\r\n{header}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

/// Starts a server that answers each path and query with raw bytes, and returns its address.
pub(crate) fn serve(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> String {
    serve_with_headers(move |target, _| answer(target))
}

/// The same, where the answer also sees the request's headers, in lower case.
pub(crate) fn serve_with_headers(mut answer: impl FnMut(&str, &str) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let target = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
            // The client may hang up as soon as it has seen the headers.
            let _ = stream.write_all(&answer(target, &head.join("\n").to_lowercase()));
        }
    });
    address
}
