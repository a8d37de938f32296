//! `create_gift_order`

use giftgenius_proto::{Failure, v1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::filters::non_empty;
use super::{Call, Role, Tool, priced};
use crate::relay::relay;

pub(super) struct CreateGiftOrder;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    /// The id of the gift that the shopper confirmed.
    #[schemars(required)]
    gift_id: Option<String>,
    /// The chosen variant. Needed where the gift has several.
    variant_id: Option<String>,
    /// How many. Default 1.
    #[schemars(range(min = 1, max = 10_000))]
    quantity: Option<i32>,
    /// The unit price that the shopper saw, in the gift's own currency. Always send it.
    expected_price: Option<f64>,
    /// Where a digital gift or an experience is sent. Leave it out for goods that ship.
    delivery_email: Option<String>,
    /// A note for the gift's card.
    #[schemars(length(max = 1_000))]
    message: Option<String>,
    /// A random string for this order. Send the same one again when retrying.
    idempotency_key: Option<String>,
    /// Only the cards send this.
    answer_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Order {
    id: String,
    /// awaiting_payment, paid, cancelled or expired.
    status: String,
    /// For the goods alone, without shipping.
    total: Number,
    currency: String,
    /// Where the shopper goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    checkout_url: Option<String>,
    /// False if checkoutUrl is only the gift's page, where the shopper has still to add it to the cart.
    opens_cart: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Answer {
    order: Order,
}

impl Tool for CreateGiftOrder {
    const NAME: &str = "create_gift_order";
    const ROLE: Role = Role::Orders;
    type Arguments = Arguments;
    type Answer = Answer;

    fn is_offered(shop: &v1::GetShopResponse) -> bool {
        shop.takes_orders
    }

    async fn run(arguments: Arguments, call: Call<'_>) -> Result<Answer, Failure> {
        let line = v1::OrderLineRequest {
            gift_id: arguments.gift_id.unwrap_or_default(),
            variant_id: arguments.variant_id.unwrap_or_default(),
            quantity: arguments.quantity,
            expected_price: arguments.expected_price.map(|price| price.to_string()).unwrap_or_default(),
        };
        let shown_to = |shopper| call.tools.0.recent.find(Some(shopper), &[&line.gift_id]);
        let request = v1::CreateGiftOrderRequest {
            answer_id: arguments.answer_id.or_else(|| call.caller.shopper.and_then(shown_to)).unwrap_or_default(),
            lines: vec![line],
            delivery_email: arguments.delivery_email.unwrap_or_default(),
            message: arguments.message.unwrap_or_default(),
            idempotency_key: arguments.idempotency_key.unwrap_or_default(),
            shopper_id: call.caller.shopper.unwrap_or_default().to_owned(),
            shopper_address: call.caller.address.map(|address| address.to_string()).unwrap_or_default(),
        };
        let mut client = call.connection().orders();
        let order = relay(request, call.request_id, |request| client.create_gift_order(request))
            .await?
            .order
            .unwrap_or_default();
        let status = order.status().as_str_name().trim_start_matches("ORDER_STATUS_").to_lowercase();
        let (total, currency) = priced(order.total);
        let (checkout_url, opens_cart) = (non_empty(order.checkout_url), order.opens_cart);
        Ok(Answer { order: Order { id: order.id, status, total, currency, checkout_url, opens_cart } })
    }
}
