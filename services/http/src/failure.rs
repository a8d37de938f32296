//! Why a request failed, and trying it again.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use jiff::Timestamp;

const RETRIES: usize = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A server that asks for a longer pause is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// None of these quotes an address, which may hold a token.
#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("the server answered HTTP {status}")]
    Status { status: u16, retry_after: Option<Duration> },
    #[error("the answer was cut short ({0})")]
    CutShort(std::io::Error),
    #[error("this is not a URL: {0}")]
    Address(#[from] url::ParseError),
    #[error("{0}")]
    Transport(ureq::Error),
}

impl From<ureq::Error> for HttpError {
    fn from(error: ureq::Error) -> Self {
        Self::Transport(match error {
            ureq::Error::BadUri(_) => ureq::Error::BadUri("it is no HTTP(S) address".into()),
            other => other,
        })
    }
}

/// `Retry-After` is a date or a number of seconds, which Shopify writes with decimals.
fn pause_of(header: &str) -> Option<Duration> {
    let until_date = || Some(jiff::fmt::rfc2822::parse(header).ok()?.timestamp().duration_since(Timestamp::now()));
    let seconds = header.trim().parse().ok().or_else(|| until_date().map(|wait| wait.as_secs_f64()))?;
    Duration::try_from_secs_f64(f64::max(seconds, 0.0)).ok()
}

impl HttpError {
    pub(crate) fn of_status<B>(response: &ureq::http::Response<B>) -> Self {
        let retry_after = response.headers().get("retry-after").and_then(|header| pause_of(header.to_str().ok()?));
        Self::Status { status: response.status().as_u16(), retry_after }
    }

    pub fn status(&self) -> Option<u16> {
        if let Self::Status { status, .. } = self { Some(*status) } else { None }
    }

    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Status { retry_after, .. } = self { *retry_after } else { None }
    }

    fn may_pass(&self) -> bool {
        use ureq::Error::{ConnectionFailed, HostNotFound, Io, Protocol, Timeout};
        match self {
            Self::Status { status, .. } => matches!(status, 408 | 429 | 500 | 502..=504),
            Self::Transport(error) => {
                matches!(error, Io(_) | Timeout(_) | ConnectionFailed | HostNotFound | Protocol(_))
            }
            Self::CutShort(_) => true,
            Self::Address(_) => false,
        }
    }
}

/// Tries again after a failure that may pass, with growing pauses, or with those that the server asks for.
pub fn with_retries<T>(mut attempt: impl FnMut() -> Result<T, HttpError>) -> Result<T, HttpError> {
    let backoff = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_times(RETRIES).with_jitter();
    for own_pause in backoff.build() {
        match attempt() {
            Err(error) if error.may_pass() && error.retry_after().is_none_or(|pause| pause <= LONGEST_PAUSE) => {
                std::thread::sleep(error.retry_after().unwrap_or_default().max(own_pause));
            }
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_retry_after_as_seconds_or_a_date() {
        assert_eq!(pause_of("120"), Some(Duration::from_secs(120)));
        assert_eq!(pause_of("1.5"), Some(Duration::from_millis(1_500)));
        assert_eq!(pause_of("Wed, 01 Jan 2020 00:00:00 GMT"), Some(Duration::ZERO));
        assert!(pause_of("Fri, 31 Dec 2100 23:59:59 GMT").unwrap() > LONGEST_PAUSE);
        assert_eq!(pause_of("soon"), None);
    }
}
