//! Gets a feed's bytes, from a file or a URL.

pub(crate) mod download;
pub(crate) mod input;
pub(crate) mod kept;

pub(crate) fn is_url(feed: &str) -> bool {
    feed.split_once("://").is_some_and(|(scheme, _)| matches!(&*scheme.to_ascii_lowercase(), "http" | "https"))
}

/// A feed's name for messages, without the password or token that a URL may carry.
pub fn display_name(feed: &str) -> String {
    match url::Url::parse(feed) {
        Ok(url) if is_url(feed) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        _ => feed.to_owned(),
    }
}
