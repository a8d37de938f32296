//! Lays the staff's correction of a product over its pin.

use giftgenius_catalog::{Correction, Gender};

use super::sources::Source;
use crate::model::Pin;
use crate::{Taxonomy, Trait};

const FULL_LEVEL: i8 = 3;

fn set<Key: PartialEq, Value>(pairs: &mut Vec<(Key, Value)>, key: Key, value: Value) {
    pairs.retain(|(own, _)| *own != key);
    pairs.push((key, value));
}

impl Taxonomy {
    /// All that the shop has settled about a product.
    pub(super) fn pin(&self, gift_id: &str, correction: Option<&Correction>) -> Pin {
        let mut pin = self.pins.get(gift_id).cloned().unwrap_or_default();
        let Some(correction) = correction else { return pin };
        pin.only_these_interests = correction.only_these_interests;
        pin.interests.retain(|_| !correction.only_these_interests);
        for (name, suits) in &correction.interests {
            let Some(id) = self.interest_by_id(name) else { continue };
            set(&mut pin.interests, id, if *suits { FULL_LEVEL } else { 0 });
        }
        for (one, has) in correction.restrictions.iter().filter_map(|(id, has)| Some((Trait::of_id(id)?, *has))) {
            set(&mut pin.traits, one, has);
        }
        if let Some(meant_for) = correction.gender {
            for (one, gender) in [(Trait::Women, Gender::Female), (Trait::Men, Gender::Male)] {
                set(&mut pin.traits, one, meant_for.gender() == Some(gender));
            }
        }
        Pin {
            kind: correction.kind.as_deref().and_then(|id| self.kind_by_id(id)).or(pin.kind),
            ages: correction.ages.or(pin.ages),
            gender: correction.gender,
            ..pin
        }
    }

    /// Gives the correction the credit for the tags that it set.
    pub(super) fn credit(&self, correction: &Correction, sources: &mut [(String, Source)]) {
        let suited = correction.interests.iter().filter(|(_, suits)| **suits);
        let suited = suited.filter_map(|(id, _)| self.interest_by_id(id)).flat_map(|id| self.lineage(id));
        let suited: Vec<&str> = suited.map(|id| self.interest(id).id.as_str()).collect();
        for (tag, source) in sources {
            let is_corrected = match tag.split_once(' ').unwrap_or((tag, "")) {
                ("interest", id) => suited.contains(&id),
                ("kind", id) => correction.kind.as_deref() == Some(id),
                ("gender", _) | ("trait", "women" | "men") => correction.gender.is_some(),
                ("trait", id) => correction.restrictions.contains_key(id),
                ("ages", _) => correction.ages.is_some(),
                _ => false,
            };
            if is_corrected {
                *source = Source::Correction;
            }
        }
    }
}
