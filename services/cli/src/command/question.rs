//! The flags that describe a request, for `recommend`, `similar` and `explain`.

use anyhow::Result;
use giftgenius_proto::{Connection, v1};
use serde_json::{Map, Value, json};

use super::connect::refused;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Request")]
pub(crate) struct Conditions {
    /// What one gift may cost: MAX, or MIN-MAX
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    pub(crate) budget: Option<String>,
    /// The budget's currency [default: the catalog's]
    #[arg(long, value_name = "CODE", requires = "budget")]
    currency: Option<String>,
    /// The language of reasons, such as en or de [default: the description's, or else the shop's]
    #[arg(long)]
    locale: Option<String>,
    /// The recipient's age in years
    #[arg(long)]
    age: Option<u32>,
    /// partner, parent, grandparent, sibling, child, family, friend or colleague
    #[arg(long)]
    relationship: Option<String>,
    /// female or male
    #[arg(long)]
    gender: Option<String>,
    /// A segment or words that every gift must match; may be repeated
    #[arg(long, value_name = "WORDS")]
    require: Vec<String>,
    /// A segment or words to keep out; may be repeated
    #[arg(long, value_name = "WORDS")]
    avoid: Vec<String>,
    /// A gift to leave out; may be repeated
    #[arg(long, value_name = "ID")]
    exclude: Vec<String>,
    /// any, digital or physical
    #[arg(long)]
    delivery: Option<String>,
    /// How many of one gift must be in stock
    #[arg(long)]
    quantity: Option<u32>,
    /// The two-letter code of the country to deliver to
    #[arg(long, value_name = "CODE")]
    country: Option<String>,
    /// The days within which it must arrive
    #[arg(long, value_name = "DAYS")]
    arrive_within_days: Option<u32>,
    /// How many gifts to show
    #[arg(long)]
    limit: Option<u32>,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Request")]
pub(crate) struct Question {
    /// Who the gift is for, in your own words
    pub(crate) description: Option<String>,
    /// An interest; may be repeated, or a list with commas
    #[arg(long = "segment", visible_alias = "segments", value_name = "WORDS", value_delimiter = ',')]
    pub(crate) segments: Vec<String>,
    /// Such as birthday or new_year
    #[arg(long)]
    occasion: Option<String>,
    #[command(flatten)]
    pub(crate) conditions: Conditions,
}

impl Conditions {
    /// As a tool's arguments.
    pub(crate) async fn arguments(&self, connection: &Connection) -> Result<Map<String, Value>> {
        let mut arguments = json!({
            "locale": self.locale,
            "recipient": { "age": self.age, "relationship": self.relationship, "gender": self.gender },
            "require": self.require,
            "avoid": self.avoid,
            "excludeIds": self.exclude,
            "delivery": self.delivery,
            "quantity": self.quantity,
            "country": self.country,
            "arriveWithinDays": self.arrive_within_days,
            "limit": self.limit,
        });
        if let Some(budget) = &self.budget {
            let (min, max) = budget.split_once('-').filter(|(min, _)| !min.is_empty()).unwrap_or(("0", budget));
            let shop = connection.recommender().get_shop(v1::GetShopRequest {}).await.map_err(refused)?.into_inner();
            arguments["budget"] =
                json!({ "min": min, "max": max, "currency": self.currency.as_ref().unwrap_or(&shop.catalog_currency) });
        }
        Ok(serde_json::from_value(arguments)?)
    }
}

impl Question {
    /// Reads the description, if there is one, and adds what it says to the flags.
    pub(crate) async fn request(&self, connection: &Connection) -> Result<v1::RecommendGiftsRequest> {
        let mut request = giftgenius_tools::recommend_request(self.conditions.arguments(connection).await?)?;
        (request.segments, request.occasion) = (self.segments.clone(), self.occasion.clone().unwrap_or_default());
        let Some(description) = self.description.clone() else { return Ok(request) };
        let (recipient, locale) =
            (request.filters.clone().and_then(|filters| filters.recipient), request.locale.clone());
        let known = v1::ProfileToSegmentsRequest { description, recipient, locale, interests: Vec::new() };
        let profile = connection.recommender().profile_to_segments(known).await.map_err(refused)?.into_inner();
        let shop = connection.recommender().get_shop(v1::GetShopRequest {}).await.map_err(refused)?.into_inner();
        if !giftgenius_tools::add_profile(&mut request, profile, &shop) {
            tracing::warn!("the deadline is not checked, since the settings have no [[shipping]] table");
        }
        Ok(request)
    }
}
