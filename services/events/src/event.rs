//! What is recorded. An answer is stored as JSON, so a field may be added, with a default, but never renamed.

use std::fmt;

use giftgenius_catalog::Money;
use giftgenius_learning::Key;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const ID_DIGITS: usize = 24;
const MAX_WORDS: usize = 3;
const MAX_WORDS_CHARS: usize = 40;

/// Hexadecimal: the millisecond, and then chance. So ids sort by time, and new rows go to a table's end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AnswerId(String);

impl AnswerId {
    pub fn at(time: Timestamp) -> Self {
        Self(format!("{}{:013x}", Self::prefix(time), rand::random::<u64>() >> 12))
    }

    pub(crate) fn prefix(time: Timestamp) -> String {
        format!("{:011x}", time.as_millisecond().max(0))
    }

    pub fn parse(text: &str) -> Option<Self> {
        (text.len() == ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Self(text.to_owned()))
    }
}

impl fmt::Display for AnswerId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A wish in a shopper's own words, if it is too short for a sentence and has nothing of an address or a number.
pub fn keepable_words(wish: &str) -> Option<String> {
    let words: Vec<&str> = wish.split_whitespace().collect();
    let is_plain = wish.chars().all(|sign| sign.is_alphabetic() || " -'’ʼ&_".contains(sign));
    let is_short = (1..=MAX_WORDS).contains(&words.len()) && wish.chars().count() <= MAX_WORDS_CHARS;
    (is_plain && is_short).then(|| words.join(" ").to_lowercase())
}

/// A request as it was understood.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Asked {
    pub interests: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similar_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occasion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub age: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relationship: Option<String>,
    /// A minor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life_stage: Option<String>,
    /// In the catalog currency, rounded up to 1, 2 or 5 times a power of ten.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget_up_to: Option<u64>,
}

/// A gift's id, and that of the interest for which it was picked, if any.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown(pub String, pub String);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answered {
    pub asked: Asked,
    pub shown: Vec<Shown>,
    /// The interests, and the words, that found nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmet: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmet_words: Vec<String>,
}

/// An order as it stands now. It may be sent any number of times.
#[derive(Clone, Debug)]
pub struct Ordered {
    pub id: String,
    pub answer: Option<AnswerId>,
    pub gift_ids: Vec<String>,
    /// In the catalog currency.
    pub total: Money,
    /// `None` when it is made, since another server may already have told of its payment.
    pub is_paid: Option<bool>,
}

/// Tells one gift's clickers apart. It has too few bits to name anyone, and differs from gift to gift.
#[derive(Clone, Copy, Debug)]
pub struct Voter(pub(crate) u16);

impl Voter {
    pub fn of(caller: &str, gift_id: &str) -> Self {
        Self(Key::of(&format!("{caller}\n{gift_id}")).0 as u16)
    }
}

#[derive(Clone, Debug)]
pub enum Event {
    Answer(AnswerId, Answered),
    Click(AnswerId, String, Voter),
    Order(Ordered),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_few_plain_words_are_kept() {
        assert_eq!(keepable_words(" Ice  Curling ").as_deref(), Some("ice curling"));
        assert_eq!(keepable_words("в’язання").as_deref(), Some("в’язання"));
        for private in ["ann@example.com", "12 High Street", "my sister is ill again", "+44 20 7946 0000", ""] {
            assert_eq!(keepable_words(private), None, "{private}");
        }
    }
}
