//! Makes requests for chat completions. All that they share comes first, so that providers can cache it.

use std::sync::Arc;
use std::{fmt, io};

use giftgenius_catalog::Language;
use giftgenius_index_data::{ENRICH_PROMPT, ENRICH_SCHEMA};
use giftgenius_taxonomy::{InterestId, Taxonomy};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::guard::{Control, addresses_model};
use crate::queue::{Queue, Text};

/// OpenAI's limits on a strict schema: its enums' values together, and the length of one enum's.
const MAX_ENUM_VALUES: usize = 1_000;
const MAX_ENUM_CHARS: usize = 15_000;
/// The values of the enums that the schema's file has itself.
const FIXED_ENUM_VALUES: usize = 30;
const TOKENS_PER_READING: u64 = 80;
/// It leaves a reasoning model room to think, and stops one that never ends.
const MAX_ANSWER_TOKENS: usize = 16_000;

pub struct Asker {
    pub(crate) taxonomy: Arc<Taxonomy>,
    model: String,
    batch_size: usize,
    prompt: String,
    schema: Value,
}

/// What a run would send and get back.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    pub products: u64,
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { products, requests, input_tokens, output_tokens } = self;
        write!(
            out,
            "{products} products in {requests} requests (about {input_tokens} tokens in and {output_tokens} out)"
        )
    }
}

fn tokens(text: &str) -> u64 {
    (text.len() as f64 / 3.6) as u64
}

/// As `games (board_games (chess), puzzles)`. An id that a shop chose may say little, so its name stands beside it.
fn interests_below(parent: Option<InterestId>, taxonomy: &Taxonomy) -> Vec<String> {
    let children = taxonomy.interests().filter(|(_, interest)| interest.parent == parent);
    let describe = |(id, interest): (InterestId, &giftgenius_taxonomy::Interest)| {
        let name = interest.name.get(Language::EN);
        let is_unclear = taxonomy.shops_interests.contains(&id)
            || !name.to_lowercase().starts_with(&interest.id[..interest.id.floor_char_boundary(3)]);
        let name = if is_unclear { format!(" = {name}") } else { String::new() };
        match interests_below(Some(id), taxonomy).join(", ") {
            narrower if narrower.is_empty() => format!("{}{name}", interest.id),
            narrower => format!("{}{name} ({narrower})", interest.id),
        }
    };
    children.map(describe).collect()
}

impl Asker {
    pub fn new(taxonomy: Arc<Taxonomy>, model: &str, batch_size: usize) -> Self {
        let interests: Vec<&str> = taxonomy.interests().map(|(_, interest)| &*interest.id).collect();
        let occasions: Vec<&str> = taxonomy.occasions().iter().map(|occasion| &*occasion.id).collect();
        let prompt = ENRICH_PROMPT
            .replace("{interests}", &interests_below(None, &taxonomy).join(", "))
            .replace("{occasions}", &occasions.join(" "))
            .replace("{kinds}", &taxonomy.kinds().map(|(_, kind)| &*kind.id).collect::<Vec<_>>().join(" "));
        let (mut schema, mut values) =
            (ENRICH_SCHEMA.parse::<Value>().expect("tests send this schema"), FIXED_ENUM_VALUES);
        for (name, ids) in [("occasion", [&occasions[..], &[""]].concat()), ("interest", interests)] {
            // Each is used twice. A list that does not fit is left to the prompt, and to the check of the answer.
            if values + 2 * ids.len() <= MAX_ENUM_VALUES && ids.concat().len() <= MAX_ENUM_CHARS {
                values += 2 * ids.len();
                schema["$defs"][name]["enum"] = ids.into();
            }
        }
        Self { model: model.to_owned(), batch_size, prompt, schema, taxonomy }
    }

    /// The first `most` texts of a queue, as they are asked about together.
    pub fn batches<'q>(
        &self,
        queue: &'q mut Queue,
        most: usize,
    ) -> io::Result<impl Iterator<Item = io::Result<Vec<Text>>> + Send + use<'q>> {
        let (mut texts, size, mut batch) = (queue.each()?.take(most), self.batch_size, Vec::new());
        Ok(std::iter::from_fn(move || {
            while batch.len() < size {
                match texts.next() {
                    Some(Ok(text)) if addresses_model(&text) => return Some(Ok(vec![text])),
                    Some(Ok(text)) => batch.push(text),
                    Some(Err(error)) => return Some(Err(error)),
                    None => break,
                }
            }
            (!batch.is_empty()).then(|| Ok(std::mem::take(&mut batch)))
        }))
    }

    /// As JSON, a product's text cannot pass for another product or for the prompt.
    fn products(batch: &[Text]) -> String {
        let line = |text: &Text| {
            let parts = text
                .parts()
                .into_iter()
                .filter(|(_, part)| !part.is_empty())
                .map(|(name, part)| (name, part.to_owned()));
            let fields = [("id", text.key().to_string())].into_iter().chain(parts);
            Value::from(fields.map(|(name, part)| (name.to_owned(), part.into())).collect::<Map<_, _>>()).to_string()
        };
        let control = batch.first().filter(|_| batch.len() > 1).map(|first| Control::beside(first.key()).text());
        let control = control.filter(|control| batch.iter().all(|text| text.key() != control.key()));
        batch.iter().chain(&control).map(line).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn request(&self, batch: &[Text]) -> Value {
        json!({
            "model": self.model,
            "max_completion_tokens": MAX_ANSWER_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": "readings", "strict": true, "schema": self.schema },
            },
            "messages": [{ "role": "system", "content": self.prompt }, { "role": "user", "content": Self::products(batch) }],
        })
    }

    pub fn estimate(&self, queue: &mut Queue, most: usize) -> io::Result<Estimate> {
        let (shared, mut estimate) = (tokens(&self.prompt) + tokens(&self.schema.to_string()), Estimate::default());
        for batch in self.batches(queue, most)? {
            let batch = batch?;
            estimate.products += batch.len() as u64;
            estimate.requests += 1;
            estimate.input_tokens += shared + tokens(&Self::products(&batch));
            estimate.output_tokens += TOKENS_PER_READING * (batch.len() as u64 + u64::from(batch.len() > 1));
        }
        Ok(estimate)
    }
}
