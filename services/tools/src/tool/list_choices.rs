//! `list_choices`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::filters::Recipient;
use super::{Call, Tool, number};

pub(super) struct ListChoices;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    /// What is known of whom the gift is for.
    recipient: Option<Recipient>,
    /// The interests that the budgets are for.
    #[serde(default)]
    #[schemars(length(max = 32))]
    segments: Vec<String>,
    /// Such as en-US, de-DE or uk-UA.
    locale: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Interest {
    id: String,
    name: String,
    gifts: i64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Answer {
    /// Those of 0 to 18, 21, 30, 40, 50, 60 and 70 at which such a recipient would get a gift.
    ages: Vec<i32>,
    /// Those with the most gifts first.
    segments: Vec<Interest>,
    /// Round tops for a budget, rising.
    budgets: Vec<Number>,
    currency: String,
}

impl Tool for ListChoices {
    const NAME: &str = "list_choices";
    const IS_FOR_MODELS: bool = false;
    type Arguments = Arguments;
    type Answer = Answer;

    async fn run(Arguments { recipient, segments, locale }: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let (recipient, locale) = (recipient.map(Into::into), call.locale_or_hint(locale));
        let choices = call.choices(v1::ListChoicesRequest { recipient, segments, locale }).await?;
        let interest = |v1::SegmentChoice { id, name, gifts }| Interest { id, name, gifts };
        Ok(Answer {
            ages: choices.ages,
            segments: choices.segments.into_iter().map(interest).collect(),
            budgets: choices.budgets.iter().map(|top| number(&top.amount)).collect(),
            currency: call.tools.shop().await.catalog_currency.clone(),
        })
    }
}
