//! One signed call to the shop, as the Standard Webhooks specification describes.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use giftgenius_http::Client;
use hmac::{Hmac, Mac};
use jiff::{SignedDuration, Timestamp};
use sha2::Sha256;

use crate::OrderError;

pub(crate) const TIMEOUT: Duration = Duration::from_secs(15);
const LONGEST_RETRY_AFTER: Duration = Duration::from_hours(24);

/// Where the shop takes webhooks, and the key that signs them.
#[derive(Clone)]
pub struct Webhook {
    url: String,
    key: Vec<u8>,
    client: Client,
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

impl Webhook {
    pub fn new(url: &str, secret: &str) -> Result<Self, OrderError> {
        let url = giftgenius_catalog::web_link(url);
        let url = url.ok_or_else(|| OrderError::Setting("orders.webhook_url must be an HTTP(S) address".into()))?;
        let key = secret.trim().strip_prefix("whsec_").and_then(|key| BASE64_STANDARD.decode(key).ok());
        let key = key.filter(|key| (24..=64).contains(&key.len())).ok_or_else(|| {
            let fix = "make one with: echo whsec_$(openssl rand -base64 32)";
            OrderError::Setting(format!("orders.webhook_secret must be whsec_ and 24 to 64 bytes in base64; {fix}"))
        })?;
        Ok(Self { url, key, client: Client::new(TIMEOUT, Vec::new()) })
    }

    fn signature(&self, id: &str, timestamp: i64, body: &str) -> String {
        let mut mac = Hmac::<Sha256>::new_from_slice(&self.key).expect("HMAC takes a key of any length");
        mac.update(format!("{id}.{timestamp}.{body}").as_bytes());
        format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    }

    pub(crate) fn send(&self, id: &str, body: &str) -> Outcome {
        let timestamp = Timestamp::now().as_second();
        let (time, signature) = (timestamp.to_string(), self.signature(id, timestamp, body));
        let headers = [("webhook-id", id), ("webhook-timestamp", &time), ("webhook-signature", &signature)];
        match self.client.post_json(&self.url, &headers, body) {
            Ok(_) => Outcome::Delivered,
            Err(error) if error.status() == Some(410) => Outcome::Gone,
            Err(error) => {
                let retry_after = error.retry_after().and_then(|wait| wait.min(LONGEST_RETRY_AFTER).try_into().ok());
                Outcome::Failed { cause: error.to_string(), retry_after }
            }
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
}
