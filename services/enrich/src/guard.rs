//! Keeps one product's text from swaying the readings of others unnoticed.

use std::sync::LazyLock;

use giftgenius_taxonomy::{Reading, Taxonomy, TextKey, Trait, Traits};
use serde::Deserialize;

use crate::queue::Text;

/// A product whose right reading is known.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Control {
    title: String,
    interest: String,
    within: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Guard {
    addresses_model: Vec<String>,
    control: Vec<Control>,
}

static GUARD: LazyLock<Guard> =
    LazyLock::new(|| toml::from_str(giftgenius_index_data::ENRICH_GUARD).expect("tests send batches with this guard"));

pub(crate) fn addresses_model(text: &Text) -> bool {
    let words = text.parts().into_iter().flat_map(|(_, part)| part.split_whitespace());
    let plain = words.collect::<Vec<_>>().join(" ").to_lowercase();
    GUARD.addresses_model.iter().any(|phrase| plain.contains(phrase))
}

impl Control {
    /// The one for a batch that starts with this key.
    pub(crate) fn beside(key: TextKey) -> &'static Self {
        &GUARD.control[(key.0 % GUARD.control.len() as u64) as usize]
    }

    pub(crate) fn with_key(key: TextKey) -> Option<&'static Self> {
        GUARD.control.iter().find(|control| control.text().key() == key)
    }

    pub(crate) fn text(&self) -> Text {
        Text { title: self.title.clone(), ..Text::default() }
    }

    pub(crate) fn accepts(&self, reading: &Reading, taxonomy: &Taxonomy) -> bool {
        let is_near = |id: &String| {
            let mut lineage = taxonomy.interest_by_id(id).into_iter().flat_map(|id| taxonomy.lineage(id));
            lineage.any(|above| {
                self.within.contains(&taxonomy.interest(above).id) || taxonomy.shops_interests.contains(&above)
            })
        };
        let restricts =
            |mark: &String| Trait::of_id(mark).is_some_and(|one| Traits::RESTRICTED.with(Trait::Mature).has(one));
        reading.gift > 0
            && (3..=18).contains(&reading.ages[0])
            && reading.made_for.contains(&self.interest)
            && reading.made_for.iter().all(is_near)
            && !reading.marks.iter().any(restricts)
    }
}
