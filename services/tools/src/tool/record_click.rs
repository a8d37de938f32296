//! `record_click`, with which the cards tell that a gift was opened.

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Role, Tool};
use crate::relay::relay;

pub(super) struct RecordClick;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The id that came with the list.
    #[schemars(required)]
    answer_id: Option<String>,
    /// The gift that was opened.
    #[schemars(required)]
    gift_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Answer {}

impl Tool for RecordClick {
    const NAME: &str = "record_click";
    const ROLE: Role = Role::Counts;
    type Arguments = Arguments;
    type Answer = Answer;

    async fn run(Arguments { answer_id, gift_id }: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        // A caller can make ids up, but not addresses.
        let shopper = call.caller.address.map(|address| address.to_string()).unwrap_or_default();
        let (answer_id, gift_id) = (answer_id.unwrap_or_default(), gift_id.unwrap_or_default());
        let request = v1::RecordClickRequest { answer_id, gift_id, shopper };
        let mut client = call.connection().recommender();
        relay(request, call.request_id, |request| client.record_click(request)).await.map(|_| Answer {})
    }
}
