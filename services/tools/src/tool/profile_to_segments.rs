//! `profile_to_segments`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filters::{Budget, Recipient, non_empty};
use super::{Call, Tool};
use crate::relay::relay;

pub(super) struct ProfileToSegments;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    /// What the shopper said of the recipient's likes, dislikes and the occasion, in their own language. No names.
    #[schemars(length(max = 4_000))]
    description: Option<String>,
    /// Their interests, one to a value.
    #[serde(default)]
    #[schemars(length(max = 32))]
    interests: Vec<String>,
    #[serde(flatten)]
    recipient: Recipient,
    /// The shopper's locale, such as en-US, de-DE or uk-UA.
    locale: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    segments: Vec<String>,
    avoid: Vec<String>,
    recipient: Recipient,
    #[serde(skip_serializing_if = "Option::is_none")]
    occasion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<Budget>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrive_within_days: Option<i32>,
    /// What to ask the shopper, when no interest was recognised.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
}

impl Tool for ProfileToSegments {
    const NAME: &str = "profile_to_segments";
    type Arguments = Arguments;
    type Answer = Answer;

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let request = v1::ProfileToSegmentsRequest {
            description: arguments.description.unwrap_or_default(),
            interests: arguments.interests,
            recipient: Some(arguments.recipient.into()),
            locale: call.locale_or_hint(arguments.locale),
        };
        let mut client = call.connection().recommender();
        let profile = relay(request, call.request_id, |request| client.profile_to_segments(request)).await?;
        let answer = Answer {
            segments: profile.segments,
            avoid: profile.avoid,
            recipient: profile.recipient.unwrap_or_default().into(),
            occasion: non_empty(profile.occasion),
            budget: profile.budget.map(Into::into),
            arrive_within_days: profile.arrive_within_days,
            question: non_empty(profile.question),
        };
        Ok(answer)
    }
}
