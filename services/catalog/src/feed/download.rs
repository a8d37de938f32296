//! Fetches a feed from an HTTP(S) URL, page by page where it is a Shopify shop's `/products.json`.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::time::Duration;

use url::Url;

use crate::Progress;
use crate::error::Fault;

const MAX_DOWNLOAD_BYTES: u64 = 4 << 30;
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// The most products that Shopify puts on a page.
const PAGE_SIZE: &str = "250";
const MAX_PAGES: u32 = 1_000;

/// Reads one downloaded file, and returns its format and how many rows it had.
type PageReader<'a> = dyn FnMut(File) -> Result<(&'static str, u64), Fault> + 'a;

fn prepare(address: &str) -> Result<(Url, ureq::Agent), Fault> {
    let url = Url::parse(address).map_err(|error| Fault::new(format!("this is not a URL: {error}")))?;
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("giftgenius/", env!("CARGO_PKG_VERSION")))
        .tls_config(ureq::tls::TlsConfig::builder().root_certs(ureq::tls::RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(ANSWER_TIMEOUT))
        .timeout_recv_response(Some(ANSWER_TIMEOUT))
        .timeout_global(Some(DOWNLOAD_TIMEOUT));
    Ok((url, config.build().new_agent()))
}

pub(crate) fn whole(address: &str) -> Result<File, Fault> {
    let (url, agent) = prepare(address)?;
    fetch(&agent, &url, MAX_DOWNLOAD_BYTES)
}

pub(crate) fn each_page(address: &str, progress: &dyn Progress, read: &mut PageReader) -> Result<&'static str, Fault> {
    let (url, agent) = prepare(address)?;
    progress.begin("downloading", 0);
    if !url.path().ends_with("/products.json") {
        return Ok(read(fetch(&agent, &url, MAX_DOWNLOAD_BYTES)?)?.0);
    }
    let mut allowance = MAX_DOWNLOAD_BYTES;
    let mut previous = None;
    let mut format = "JSON";
    for page in 1..=MAX_PAGES {
        let mut file = fetch(&agent, &page_url(&url, page), allowance)?;
        allowance -= file.metadata()?.len();
        // A plain file that happens to have this name answers every page alike.
        let digest = Some(digest(&mut file)?);
        if std::mem::replace(&mut previous, digest) == digest {
            return Ok(format);
        }
        match read(file)? {
            (_, 0) => return Ok(format),
            (found, _) => format = found,
        }
    }
    Err(Fault::new(format!("the shop has over {MAX_PAGES} pages of products; use its CSV export")))
}

fn page_url(url: &Url, page: u32) -> Url {
    let kept = url.query_pairs().filter(|(name, _)| name != "page" && name != "limit");
    let mut paged = url.clone();
    paged
        .query_pairs_mut()
        .clear()
        .extend_pairs(kept)
        .append_pair("limit", PAGE_SIZE)
        .append_pair("page", &page.to_string());
    paged
}

fn digest(file: &mut File) -> io::Result<u64> {
    let mut start = Vec::new();
    file.take(1 << 20).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(xxhash_rust::xxh3::xxh3_64(&start))
}

fn fetch(agent: &ureq::Agent, url: &Url, allowance: u64) -> Result<File, Fault> {
    let too_large =
        || Fault::new(format!("the download is over the limit of {} GB; gzip the feed", MAX_DOWNLOAD_BYTES >> 30));
    let response = agent.get(url.as_str()).call().map_err(|error| match error {
        ureq::Error::StatusCode(status) => {
            Fault::new(format!("the server answered HTTP {status}; check the address, or try later"))
        }
        other => Fault::new(format!("cannot download it: {other}")),
    })?;
    if response.body().content_length().is_some_and(|length| length > allowance) {
        return Err(too_large());
    }
    let mut file = tempfile::tempfile()?;
    let copied = io::copy(&mut response.into_body().into_reader().take(allowance + 1), &mut file);
    if copied.map_err(|error| Fault::new(format!("the download was cut short ({error}); try again")))? > allowance {
        return Err(too_large());
    }
    file.rewind()?;
    Ok(file)
}
