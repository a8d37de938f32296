//! Fetches a feed from an HTTP(S) URL, page by page where it is a Shopify shop's `/products.json`.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::Duration;

use giftgenius_http::{Client, Credential, HttpError, Response, with_retries};
use jiff::Timestamp;
use url::Url;

use super::kept::{KeptDownloads, Label};
use crate::error::Fault;

const MAX_DOWNLOAD_BYTES: u64 = 4 << 30;
const TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// The most products that Shopify puts on a page, and the last such page that a storefront gives.
const PAGE_SIZE: &str = "250";
const LAST_STOREFRONT_PAGE: u32 = 100;
const MAX_PAGES: u32 = 10_000;

pub(crate) struct Download {
    pub(crate) file: File,
    /// Its `Last-Modified`, or else its start.
    pub(crate) time: Timestamp,
    etag: Option<String>,
    /// The `Link` header's next page.
    next: Option<String>,
}

/// Reads one downloaded file, and returns how many products it had.
type PageReader<'a> = dyn FnMut(Download) -> Result<u64, Fault> + 'a;

fn failed(error: HttpError) -> Fault {
    Fault::new(match error.status() {
        Some(401 | 403) => format!("{error}; give its credential in feed.headers"),
        Some(_) => format!("{error}; check the address, or try later"),
        None => format!("cannot download it: {error}"),
    })
}

pub(crate) fn whole(address: &str) -> Result<File, Fault> {
    fetch_once(&Client::new(TIMEOUT, Vec::new()), address, None).map(|download| download.file)
}

pub(crate) fn each_page(
    address: &str,
    credentials: &[Credential],
    kept: Option<&KeptDownloads>,
    read: &mut PageReader,
) -> Result<(), Fault> {
    let client = Client::new(TIMEOUT, credentials.to_vec());
    match Url::parse(address).map_err(|error| failed(error.into()))? {
        url if url.path().ends_with("/products.json") => read_pages(&client, &url, read),
        _ => read(fetch_once(&client, address, kept)?).map(drop),
    }
}

fn fetch_once(client: &Client, address: &str, kept: Option<&KeptDownloads>) -> Result<Download, Fault> {
    let earlier = kept.and_then(|kept| kept.find(address));
    let etag = earlier.as_ref().map(|(_, label)| label.etag.as_str());
    match (fetch(client, address, etag, MAX_DOWNLOAD_BYTES).map_err(failed)??, earlier) {
        (Some(mut download), _) => {
            if let Some((kept, etag)) = kept.zip(download.etag.take()) {
                let label = Label { etag, time: download.time, bytes: download.file.metadata()?.len() };
                // Without the copy, the next run only downloads it again.
                let _ = kept.keep(address, &mut download.file, &label);
                download.file.rewind()?;
            }
            Ok(download)
        }
        (None, Some((file, label))) => Ok(Download { file, time: label.time, etag: None, next: None }),
        (None, None) => Err(unasked()),
    }
}

fn unasked() -> Fault {
    failed(HttpError::Status { status: 304, retry_after: None })
}

/// The Admin API names each next page in `Link`, and refuses the page numbers that a storefront takes.
fn read_pages(client: &Client, url: &Url, read: &mut PageReader) -> Result<(), Fault> {
    let mut follows_links = url.path().contains("/admin/");
    let (mut address, mut allowance) = (page_url(url, (!follows_links).then_some(1)), MAX_DOWNLOAD_BYTES);
    let (mut last_digest, mut last_count, mut largest_count) = (None, 0, 0);
    for page in 1..=MAX_PAGES {
        let is_past_storefront = !follows_links && page == LAST_STOREFRONT_PAGE + 1;
        let download = match fetch(client, address.as_str(), None, allowance) {
            Err(error) if is_past_storefront && error.status() == Some(400) => None,
            outcome => Some(outcome.map_err(failed)??.ok_or_else(unasked)?),
        };
        let (mut count, mut next) = (0, None);
        if let Some(mut download) = download {
            allowance -= download.file.metadata()?.len();
            // A plain file that happens to have this name answers every page alike.
            let digest = Some(digest(&mut download.file)?);
            if std::mem::replace(&mut last_digest, digest) != digest {
                next = download.next.take();
                count = read(download)?;
            }
        }
        follows_links |= next.is_some();
        address = match next {
            Some(next) => address.join(&next).map_err(|error| failed(error.into()))?,
            None if count == 0 && is_past_storefront && last_count == largest_count => {
                return Err(Fault::new(
                    "a Shopify storefront gives only its first 25,000 products; use the Admin API or the CSV export",
                ));
            }
            None if count == 0 || follows_links => return Ok(()),
            None => page_url(url, Some(page + 1)),
        };
        if address.origin() != url.origin() {
            return Err(Fault::new("its next page is on another host; name the shop's own myshopify.com address"));
        }
        // A link to the next page lacks the user and password of the first.
        let _ = (address.set_username(url.username()), address.set_password(url.password()));
        (last_count, largest_count) = (count, largest_count.max(count));
    }
    Err(Fault::new(format!("the shop has over {MAX_PAGES} pages of products; use its CSV export")))
}

fn page_url(url: &Url, page: Option<u32>) -> Url {
    let kept = url.query_pairs().filter(|(name, _)| name != "page" && name != "limit");
    let mut paged = url.clone();
    let page = page.map(|page| ("page", page.to_string()));
    paged.query_pairs_mut().clear().extend_pairs(kept).append_pair("limit", PAGE_SIZE).extend_pairs(page);
    paged
}

fn digest(file: &mut File) -> io::Result<u64> {
    let mut start = Vec::new();
    file.take(1 << 20).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(xxhash_rust::xxh3::xxh3_64(&start))
}

/// A link may hold commas, so the header is split where each begins.
fn next_link(response: &Response) -> Option<String> {
    let headers = response.headers().get_all("link").iter().filter_map(|header| header.to_str().ok());
    let mut links = headers.flat_map(|header| header.split('<')).filter_map(|link| link.split_once('>'));
    links.find(|(_, about)| about.replace(['"', ' '], "").contains("rel=next")).map(|(link, _)| link.to_owned())
}

/// `None` if it still has this `ETag`. The outer error is the server's, after retries, and the inner one is ours.
fn fetch(
    client: &Client,
    address: &str,
    etag: Option<&str>,
    allowance: u64,
) -> Result<Result<Option<Download>, Fault>, HttpError> {
    let too_large =
        || Fault::new(format!("the download is over the limit of {} GB; gzip the feed", MAX_DOWNLOAD_BYTES >> 30));
    with_retries(|| {
        let started = Timestamp::now();
        let response = client.get(address, etag.map(|etag| ("if-none-match", etag)).as_slice())?;
        if response.status() == 304 {
            return Ok(Ok(None));
        } else if response.body().content_length().is_some_and(|length| length > allowance) {
            return Ok(Err(too_large()));
        }
        let header = |name| response.headers().get(name).and_then(|header| header.to_str().ok());
        let modified = header("last-modified").and_then(|date| jiff::fmt::rfc2822::parse(date).ok());
        let time = modified.map_or(started, |date| started.min(date.timestamp()));
        let (etag, next) = (header("etag").map(str::to_owned), next_link(&response));
        let (mut body, mut buffer) = (response.into_body().into_reader().take(allowance + 1), vec![0; 1 << 16]);
        let mut file = tempfile::tempfile();
        while let (Ok(own), count @ 1..) = (&mut file, body.read(&mut buffer).map_err(HttpError::CutShort)?) {
            if let Err(error) = own.write_all(&buffer[..count]) {
                file = Err(error);
            }
        }
        Ok(match file.and_then(|mut file| file.rewind().map(|()| file)) {
            _ if body.limit() == 0 => Err(too_large()),
            Ok(file) => Ok(Some(Download { file, time, etag, next })),
            Err(error) => Err(Fault::new(format!("cannot write the download to a temporary file: {error}"))),
        })
    })
}
