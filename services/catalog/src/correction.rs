//! What a shop's staff have decided. These are stored, so a field may be added, with a default, but never renamed.
//! They name the taxonomy's entries by id, and one that a later release lacks is passed over.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::variant::is_default;
use crate::{AgeRange, Gender, GiftId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MeantFor {
    Female,
    Male,
    Anyone,
}

impl MeantFor {
    pub fn gender(self) -> Option<Gender> {
        match self {
            Self::Female => Some(Gender::Female),
            Self::Male => Some(Gender::Male),
            Self::Anyone => None,
        }
    }
}

/// Overrules the feed, the words and any model about one product. The default one changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Correction {
    #[serde(skip_serializing_if = "is_default")]
    pub hide: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boost: Option<f32>,
    /// Whether it suits each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub interests: BTreeMap<String, bool>,
    /// It suits no interest that is not named.
    #[serde(skip_serializing_if = "is_default")]
    pub only_these_interests: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ages: Option<AgeRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gender: Option<MeantFor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Whether it has each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub restrictions: BTreeMap<String, bool>,
}

/// Favours some products in the answers for an interest or an occasion. Where it names both, both must be asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    pub name: String,
    pub gift_ids: Vec<GiftId>,
    pub interest: Option<String>,
    pub occasion: Option<String>,
    /// The factor on their scores. With none they are pinned to the top, in their order.
    pub boost: Option<f32>,
    /// Days at the shop, both included.
    pub first_day: Date,
    pub last_day: Date,
}

impl Campaign {
    pub const MAX_GIFTS: usize = 50;

    pub fn runs_on(&self, day: Date) -> bool {
        (self.first_day..=self.last_day).contains(&day)
    }
}
