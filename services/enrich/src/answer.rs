//! Checks a model's answer, and keeps of it only numbers and the taxonomy's ids.

use giftgenius_catalog::{AgeRange, Gender};
use giftgenius_taxonomy::{Reading, Taxonomy, TextKey, Trait};
use serde::Deserialize;
use serde_json::Value;

use crate::guard::Control;

/// Each is worded to follow "because".
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("the model refused")]
    Refused,
    #[error("the answer was cut short")]
    Cut,
    #[error("the answer was not the JSON that was asked for")]
    Malformed,
    #[error("the answer named a product twice, or one that it was not asked about")]
    Stray,
    #[error("a control product beside them was misread, so some text may have swayed the model")]
    Swayed,
    #[error("their readings were missing, incomplete or had ids that the taxonomy lacks")]
    Unusable,
}

/// As the schema has it, with every field required.
#[derive(Deserialize)]
struct Written {
    kind: String,
    gift: u8,
    ages: [u8; 2],
    gender: String,
    marks: Vec<String>,
    made_for: Vec<String>,
    suits: Vec<String>,
    theme: String,
    occasions: Vec<String>,
}

impl Written {
    fn checked(mut self, taxonomy: &Taxonomy) -> Option<Reading> {
        self.occasions.retain(|id| !id.is_empty());
        for list in [&mut self.marks, &mut self.made_for, &mut self.suits, &mut self.occasions] {
            list.sort_unstable();
            list.dedup();
        }
        let Self { kind, gift, ages, gender, marks, made_for, suits, theme, occasions } = self;
        let gender = match gender.as_str() {
            "any" => None,
            "female" => Some(Gender::Female),
            "male" => Some(Gender::Male),
            _ => return None,
        };
        let is_sound = gift <= 3
            && (ages[0]..=AgeRange::MAX_YEARS as u8).contains(&ages[1])
            && marks.iter().all(|id| Trait::of_id(id).is_some())
            && made_for.iter().chain(&suits).all(|id| taxonomy.interest_by_id(id).is_some())
            && occasions.iter().chain([&theme]).all(|id| id.is_empty() || taxonomy.occasion_by_id(id).is_some());
        // There are too many kinds for a schema to list, so a near miss is no fault.
        let kind = if taxonomy.kind_by_id(&kind).is_some() { kind } else { String::new() };
        is_sound.then_some(Reading { kind, gift, ages, gender, marks, made_for, suits, theme, occasions })
    }
}

/// The tokens in and out that a chat completion says it took.
pub(crate) fn tokens(completion: &Value) -> (u64, u64) {
    let count = |name: &str| completion["usage"][name].as_u64().unwrap_or_default();
    (count("prompt_tokens"), count("completion_tokens"))
}

fn entries(completion: &Value) -> Result<Vec<Value>, Flaw> {
    #[derive(Deserialize)]
    struct Answer {
        readings: Vec<Value>,
    }
    let choice = &completion["choices"][0];
    if choice["message"]["refusal"].as_str().is_some_and(|text| !text.is_empty())
        || choice["finish_reason"] == "content_filter"
    {
        return Err(Flaw::Refused);
    } else if choice["finish_reason"] == "length" {
        return Err(Flaw::Cut);
    }
    // A server that does not enforce the schema may let a model fence its JSON.
    let text = choice["message"]["content"].as_str().unwrap_or_default().trim();
    let text = text.strip_prefix("```").map_or(text, |fenced| fenced.trim_start_matches("json").trim_end_matches('`'));
    serde_json::from_str::<Answer>(text).map(|answer| answer.readings).map_err(|_| Flaw::Malformed)
}

/// The usable readings in the answer to a request about `count` texts.
pub(crate) fn readings(
    completion: &Value,
    count: usize,
    was_asked: impl Fn(TextKey) -> bool,
    taxonomy: &Taxonomy,
) -> Result<Vec<(TextKey, Reading)>, Flaw> {
    let (mut seen, mut readings, mut is_controlled) = (Vec::new(), Vec::new(), count == 1);
    for entry in entries(completion)? {
        let key: TextKey = entry["id"].as_str().and_then(|id| id.parse().ok()).ok_or(Flaw::Stray)?;
        let (control, reading) =
            (Control::with_key(key), Written::deserialize(entry).ok().and_then(|own| own.checked(taxonomy)));
        if seen.contains(&key) || seen.len() > count || (control.is_none() && !was_asked(key)) {
            return Err(Flaw::Stray);
        }
        seen.push(key);
        is_controlled |=
            control.zip(reading.as_ref()).is_some_and(|(control, reading)| control.accepts(reading, taxonomy));
        readings.extend(reading.filter(|_| was_asked(key)).map(|reading| (key, reading)));
    }
    match readings.is_empty() {
        true => Err(Flaw::Unusable),
        false => is_controlled.then_some(readings).ok_or(Flaw::Swayed),
    }
}
