//! The jobs of the words that only shoppers use. English's `talk.toml` lists and explains them.

use giftgenius_catalog::Currency;
use serde::Deserialize;
use serde::de::IntoDeserializer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Talk {
    Budget,
    AtMost,
    AtMostAfter,
    AtLeast,
    AtLeastAfter,
    About,
    Between,
    Through,
    NoPrice,
    Hundred,
    Thousand,
    Within,
    WithinAfter,
    Days,
    Weeks,
    By,
    Before,
    ByAfter,
    Next,
    Needed,
    Habit,
    Today,
    Grade,
    SchoolYear,
    Teaches,
    Speaker,
    Giver,
    Says,
    Keeps,
    Who,
    Pet,
    Ageing,
    Died,
    Lost,
    Practises,
    BareNot,
    Circumstance,
    Fan,
    Chatter,
    SizeName,
    BabySize,
    ToddlerSize,
    ChildSize,
    #[serde(skip)]
    Currency(Currency),
    /// A number of hundreds in one word.
    #[serde(skip)]
    Hundreds(u8),
    #[serde(skip)]
    DaysAhead(u8),
    /// From 1 for Monday.
    #[serde(skip)]
    Weekday(u8),
    #[serde(skip)]
    Month(u8),
}

impl Talk {
    pub(crate) fn of_id(id: &str) -> Result<Self, String> {
        let (sort, last) = id.rsplit_once('_').unwrap_or_default();
        match (sort, last.parse()) {
            ("currency", _) => last.parse().map(Self::Currency),
            ("hundreds", Ok(number)) => Ok(Self::Hundreds(number)),
            ("days_ahead", Ok(number)) => Ok(Self::DaysAhead(number)),
            ("weekday", Ok(number @ 1..=7)) => Ok(Self::Weekday(number)),
            ("month", Ok(number @ 1..=12)) => Ok(Self::Month(number)),
            _ => Self::deserialize(id.into_deserializer()).map_err(|error: serde::de::value::Error| error.to_string()),
        }
    }
}
