//! What makes a request for an order the same as an earlier one.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jiff::SignedDuration;
use sha2::{Digest, Sha256};

pub(crate) const KEY_LASTS: SignedDuration = SignedDuration::from_hours(24);
/// How long a retry is known where it cannot be told for sure from another shopper's order.
const GUESS_LASTS: SignedDuration = SignedDuration::from_mins(10);

/// Who asks, as far as that can be told. Each part may be empty.
#[derive(Clone, Copy, Default)]
pub struct Requester<'a> {
    /// Stands for the program's token.
    pub client: &'a str,
    pub shopper: &'a str,
    /// Where an unnamed shopper's call came from. Many may share one.
    pub address: &'a str,
    pub has_email: bool,
}

/// It holds only hashes.
pub struct Attempt {
    /// `None` where nothing tells a retry from a stranger's order for the same gift.
    pub(crate) claim: Option<String>,
    pub(crate) fingerprint: String,
    pub(crate) lasts: SignedDuration,
}

fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    BASE64_URL_SAFE_NO_PAD.encode(hasher.finalize())
}

impl Attempt {
    /// `arguments` are equal for requests that ask for the same order.
    pub fn new(requester: Requester, key: Option<&str>, arguments: &str) -> Self {
        let Requester { client, shopper, address, has_email } = requester;
        let caller = format!("{client}/{shopper}");
        let (claim, lasts) = match key {
            // Models invent keys such as "order-1".
            Some(key) if shopper.is_empty() && !address.is_empty() => {
                (Some(digest(&[&caller, "key", key, address])), GUESS_LASTS)
            }
            Some(key) => (Some(digest(&[&caller, "key", key])), KEY_LASTS),
            None => {
                ((has_email || !shopper.is_empty()).then(|| digest(&[&caller, "arguments", arguments])), GUESS_LASTS)
            }
        };
        // Salted with the key, which is not stored, so that an erased address cannot be guessed from it.
        Self { claim, fingerprint: digest(&[key.unwrap_or(arguments), arguments]), lasts }
    }
}
