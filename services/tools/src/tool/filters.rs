//! The arguments that the two list tools share. Their comments are what a model reads.

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Budget {
    /// Lowest price; 0 if there is none.
    #[schemars(required)]
    min: Option<Number>,
    /// Highest price.
    #[schemars(required)]
    max: Option<Number>,
    /// ISO 4217 code, such as USD.
    #[schemars(required)]
    currency: Option<String>,
}

pub(super) fn wire_budget(min: Option<Number>, max: Option<Number>, currency: String) -> v1::Budget {
    let text = |number: Option<Number>| number.map(|number| number.to_string()).unwrap_or_default();
    v1::Budget { currency, min: text(min), max: text(max) }
}

impl From<Budget> for v1::Budget {
    fn from(budget: Budget) -> Self {
        wire_budget(budget.min, budget.max, budget.currency.unwrap_or_default())
    }
}

impl From<v1::Budget> for Budget {
    fn from(budget: v1::Budget) -> Self {
        let (min, max) = (super::number(&budget.min), super::number(&budget.max));
        Self { min: Some(min), max: Some(max), currency: Some(budget.currency) }
    }
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub(super) struct Recipient {
    /// Age in years; 0 for a baby.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 120))]
    age: Option<i32>,
    /// Who they are to the shopper.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = ["partner", "parent", "grandparent", "sibling", "child", "family", "friend", "colleague"]))]
    relationship: Option<String>,
    /// Only if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = ["female", "male"]))]
    gender: Option<String>,
}

pub(super) fn non_empty(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

impl From<Recipient> for v1::Recipient {
    fn from(Recipient { age, relationship, gender }: Recipient) -> Self {
        Self { age, relationship: relationship.unwrap_or_default(), gender: gender.unwrap_or_default() }
    }
}

impl From<v1::Recipient> for Recipient {
    fn from(v1::Recipient { age, relationship, gender }: v1::Recipient) -> Self {
        Self { age, relationship: non_empty(relationship), gender: non_empty(gender) }
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Filters {
    /// Who the gift is for. Always send a known age.
    #[serde(skip_serializing_if = "Option::is_none")]
    recipient: Option<Recipient>,
    /// Segments, categories or words that every gift must match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    require: Vec<String>,
    /// Dislikes and things already owned, as segments or words; "alcohol" for a non-drinker.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    avoid: Vec<String>,
    /// Ids of gifts already seen or rejected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 500))]
    exclude_ids: Vec<String>,
    /// digital: only what needs no shipping. Default any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = ["any", "digital", "physical"]))]
    delivery: Option<String>,
    /// How many of the same gift are needed. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 10_000))]
    quantity: Option<i32>,
    /// Two-letter code of the country to deliver to.
    #[serde(skip_serializing_if = "Option::is_none")]
    country: Option<String>,
    /// Days from today by which it must arrive.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 365))]
    arrive_within_days: Option<i32>,
}

impl TryFrom<Filters> for v1::Filters {
    type Error = Failure;

    fn try_from(filters: Filters) -> Result<Self, Failure> {
        let delivery = match filters.delivery.as_deref().unwrap_or("any").trim().to_lowercase().as_str() {
            "any" => v1::Delivery::Unspecified,
            "digital" => v1::Delivery::Digital,
            "physical" => v1::Delivery::Physical,
            other => {
                let shown: String = other.chars().take(80).collect();
                return Err(Failure::invalid(
                    "delivery",
                    format!("delivery is {shown:?}; use any, digital or physical"),
                ));
            }
        };
        Ok(Self {
            recipient: filters.recipient.map(Into::into),
            require: filters.require,
            avoid: filters.avoid,
            exclude_ids: filters.exclude_ids,
            delivery: delivery.into(),
            quantity: filters.quantity,
            country: filters.country.unwrap_or_default(),
            arrive_within_days: filters.arrive_within_days,
        })
    }
}

impl From<v1::Filters> for Filters {
    fn from(filters: v1::Filters) -> Self {
        Self {
            delivery: match filters.delivery() {
                v1::Delivery::Unspecified => None,
                v1::Delivery::Digital => Some("digital".into()),
                v1::Delivery::Physical => Some("physical".into()),
            },
            recipient: filters.recipient.map(Into::into),
            require: filters.require,
            avoid: filters.avoid,
            exclude_ids: filters.exclude_ids,
            quantity: filters.quantity,
            country: non_empty(filters.country),
            arrive_within_days: filters.arrive_within_days,
        }
    }
}
