//! One signed call to the shop, as the Standard Webhooks specification describes.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, Mac};
use jiff::{SignedDuration, Timestamp};
use sha2::Sha256;
use ureq::tls::{RootCerts, TlsConfig};

use crate::OrderError;

pub(crate) const TIMEOUT: Duration = Duration::from_secs(15);
const LONGEST_RETRY_AFTER: SignedDuration = SignedDuration::from_hours(24);

/// Where the shop takes webhooks, and the key that signs them.
#[derive(Clone)]
pub struct Webhook {
    url: String,
    key: Vec<u8>,
    agent: ureq::Agent,
}

pub(crate) enum Outcome {
    Delivered,
    /// The shop wants no more tries.
    Gone,
    Failed {
        cause: String,
        retry_after: Option<SignedDuration>,
    },
}

/// `Retry-After` is a number of seconds or a date.
fn wait_of(header: &str) -> Option<SignedDuration> {
    let until_date =
        || jiff::fmt::rfc2822::parse(header).ok().map(|date| date.timestamp().duration_since(Timestamp::now()));
    header.parse().ok().map(SignedDuration::from_secs).or_else(until_date).map(|wait| wait.min(LONGEST_RETRY_AFTER))
}

impl Webhook {
    pub fn new(url: &str, secret: &str) -> Result<Self, OrderError> {
        let url = giftgenius_catalog::web_link(url);
        let url = url.ok_or_else(|| OrderError::Setting("orders.webhook_url must be an HTTP(S) address".into()))?;
        let key = secret.trim().strip_prefix("whsec_").and_then(|key| BASE64_STANDARD.decode(key).ok());
        let key = key.filter(|key| (24..=64).contains(&key.len())).ok_or_else(|| {
            let fix = "make one with: echo whsec_$(openssl rand -base64 32)";
            OrderError::Setting(format!("orders.webhook_secret must be whsec_ and 24 to 64 bytes in base64; {fix}"))
        })?;
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let config = ureq::Agent::config_builder().timeout_global(Some(TIMEOUT)).max_redirects(0).tls_config(tls);
        Ok(Self { url, key, agent: config.http_status_as_error(false).build().into() })
    }

    fn signature(&self, id: &str, timestamp: i64, body: &str) -> String {
        let mut mac = Hmac::<Sha256>::new_from_slice(&self.key).expect("HMAC takes a key of any length");
        mac.update(format!("{id}.{timestamp}.{body}").as_bytes());
        format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    }

    pub(crate) fn send(&self, id: &str, body: &str) -> Outcome {
        let timestamp = Timestamp::now().as_second();
        let request = self.agent.post(&self.url).content_type("application/json").header("webhook-id", id);
        let request = request.header("webhook-timestamp", timestamp);
        match request.header("webhook-signature", self.signature(id, timestamp, body)).send(body) {
            Ok(response) if response.status().is_success() => Outcome::Delivered,
            Ok(response) if response.status() == 410 => Outcome::Gone,
            Ok(response) => Outcome::Failed {
                cause: format!("the shop answered {}", response.status()),
                retry_after: response.headers().get("retry-after").and_then(|header| wait_of(header.to_str().ok()?)),
            },
            Err(error) => Outcome::Failed { cause: error.to_string(), retry_after: None },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_as_the_reference_libraries_do() {
        let secret = format!("whsec_{}", BASE64_STANDARD.encode((0..24).collect::<Vec<u8>>()));
        let webhook = Webhook::new("https://shop.example.com/hook", &secret).unwrap();
        assert_eq!(webhook.signature("msg_1", 1_700_000_000, "{}"), "v1,ehZEL34p4RtokJ76Mky/c6YT0NkxG/H/gdzahhXIyv0=");
    }

    #[test]
    fn reads_retry_after_as_seconds_or_a_date() {
        assert_eq!(wait_of("120"), Some(SignedDuration::from_secs(120)));
        assert_eq!(wait_of("Fri, 31 Dec 2100 23:59:59 GMT"), Some(LONGEST_RETRY_AFTER));
        assert_eq!(wait_of("soon"), None);
    }
}
