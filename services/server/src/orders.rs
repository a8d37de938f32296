//! `OrderService`.

use giftgenius_orders::{Attempt, Order, OrderBook, OrderError, Requester, Status as Stage};
use giftgenius_proto::v1::order_service_server::OrderService;
use giftgenius_proto::{ErrorCode, Failure, v1};
use giftgenius_recommender::limits::{
    MAX_VALUE_CHARS, QUANTITIES, check_count, check_id, check_length, check_range, refuse,
};
use giftgenius_recommender::{WantedLine, check_email};
use tonic::{Request, Response, Status};

use crate::access::Caller;
use crate::fault::{Fault, Result};
use crate::{Service, parse, reply};

const MAX_LINES: usize = 50;
const MAX_MESSAGE_CHARS: usize = 1_000;
const STAGES: [(Stage, v1::OrderStatus); 4] = [
    (Stage::AwaitingPayment, v1::OrderStatus::AwaitingPayment),
    (Stage::Paid, v1::OrderStatus::Paid),
    (Stage::Cancelled, v1::OrderStatus::Cancelled),
    (Stage::Expired, v1::OrderStatus::Expired),
];

fn failure(error: OrderError) -> Failure {
    match error {
        OrderError::KeyReused => Failure::new(ErrorCode::IdempotencyConflict, error.to_string()),
        OrderError::NotFound => {
            Failure::new(ErrorCode::OrderNotFound, "no order has this order_id; ListOrders gives the ids")
        }
        OrderError::Closed => Failure::new(ErrorCode::OrderClosed, error.to_string()),
        OrderError::NoWebhook => Failure::invalid("id", error.to_string()),
        OrderError::BadPageToken => Failure::invalid("page_token", error.to_string()),
        _ => {
            tracing::error!(%error, "cannot use the orders database");
            Failure::new(
                ErrorCode::ServiceUnavailable,
                "orders cannot be reached just now; send the same request again shortly",
            )
        }
    }
}

fn stage(wire: i32) -> Option<Stage> {
    STAGES.into_iter().find(|(_, status)| i32::from(*status) == wire).map(|(stage, _)| stage)
}

fn wire_status(status: Stage) -> i32 {
    STAGES.into_iter().find(|(stage, _)| *stage == status).map_or(0, |(_, status)| status.into())
}

fn wire_order(order: Order) -> v1::Order {
    let lines = order.lines.into_iter().map(|line| v1::OrderLine {
        gift_id: line.gift_id.0,
        variant_id: line.variant_id.0,
        title: line.title,
        quantity: line.quantity as i32,
        unit_price: Some(reply::money(line.unit_price)),
    });
    v1::Order {
        id: order.id,
        status: wire_status(order.status),
        lines: lines.collect(),
        total: Some(reply::money(order.total)),
        opens_cart: order.checkout_url.as_deref().is_some_and(giftgenius_orders::is_cart_link),
        checkout_url: order.checkout_url.unwrap_or_default(),
        delivery_email: order.delivery_email.unwrap_or_default(),
        message: order.message.unwrap_or_default(),
        create_time: Some(reply::timestamp(order.created_at)),
        update_time: Some(reply::timestamp(order.updated_at)),
    }
}

fn given(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn wanted_lines(lines: Vec<v1::OrderLineRequest>) -> Result<Vec<WantedLine>> {
    check_count("lines", lines.len(), MAX_LINES)?;
    let wanted = |line: v1::OrderLineRequest| {
        check_id("lines.gift_id", &line.gift_id)?;
        let quantity = check_range("lines.quantity", line.quantity.unwrap_or(1), QUANTITIES)?;
        Ok(WantedLine {
            gift_id: line.gift_id,
            variant_id: Some(line.variant_id).filter(|id| !id.is_empty()),
            quantity,
            expected_price: parse::amount("lines.expected_price", &line.expected_price)?,
        })
    };
    lines.into_iter().map(wanted).collect()
}

impl Service {
    fn book(&self) -> Result<&OrderBook> {
        let off =
            || Failure::new(ErrorCode::NotConfigured, "this shop takes no orders here; buy on the gift's own page");
        Ok(self.orders.as_deref().ok_or_else(off)?)
    }

    async fn create_order(&self, wire: v1::CreateGiftOrderRequest, caller: Caller) -> Result<Order> {
        let book = self.book()?;
        check_length("message", &wire.message, MAX_MESSAGE_CHARS)?;
        check_length("idempotency_key", &wire.idempotency_key, MAX_VALUE_CHARS)?;
        check_length("shopper_id", &wire.shopper_id, MAX_VALUE_CHARS)?;
        check_length("shopper_address", &wire.shopper_address, MAX_VALUE_CHARS)?;
        let (lines, email) = (wanted_lines(wire.lines)?, given(&wire.delivery_email));
        email.as_deref().map(check_email).transpose()?;
        let message = given(&wire.message.replace(|sign: char| sign.is_control() && sign != '\n', ""));
        let goods: Vec<_> = lines.iter().map(|line| (&line.gift_id, &line.variant_id, line.quantity)).collect();
        let arguments = serde_json::json!([goods, email, message]).to_string();
        let (shopper, address) = (&wire.shopper_id, &wire.shopper_address);
        let requester = Requester { client: &caller.0, shopper, address, has_email: email.is_some() };
        let attempt = Attempt::new(requester, given(&wire.idempotency_key).as_deref(), &arguments);
        // A retry gets its order even if the gift has sold out since.
        if let Some(order) = book.repeated(&attempt).await.map_err(failure)? {
            return Ok(order);
        }
        let order = self.with_recommender(|shop| shop.price_order(&self.index, &lines, email, message))?;
        Ok(book
            .create(&attempt, order)
            .await
            .map_err(failure)
            .inspect(|order| self.record_order(order, &wire.answer_id))?)
    }
}

#[tonic::async_trait]
impl OrderService for Service {
    async fn create_gift_order(
        &self,
        request: Request<v1::CreateGiftOrderRequest>,
    ) -> Result<Response<v1::CreateGiftOrderResponse>, Status> {
        let caller = request.extensions().get::<Caller>().cloned().unwrap_or_default();
        let order = wire_order(self.create_order(request.into_inner(), caller).await?);
        Ok(Response::new(v1::CreateGiftOrderResponse {
            order: Some(v1::Order { delivery_email: String::new(), ..order }),
        }))
    }

    async fn get_order(&self, request: Request<v1::GetOrderRequest>) -> Result<Response<v1::GetOrderResponse>, Status> {
        let order = self.book()?.get(&request.get_ref().order_id).await.map_err(failure)?;
        Ok(Response::new(v1::GetOrderResponse { order: Some(wire_order(order)) }))
    }

    async fn list_orders(
        &self,
        request: Request<v1::ListOrdersRequest>,
    ) -> Result<Response<v1::ListOrdersResponse>, Status> {
        let wire = request.into_inner();
        let size: u16 =
            check_range("page_size", if wire.page_size == 0 { 50 } else { wire.page_size.min(500) }, 1..=500)
                .map_err(Fault::from)?;
        if wire.status != 0 && stage(wire.status).is_none() {
            return Err(Fault::from(refuse("status", format!("is {}; use a value of OrderStatus", wire.status))).into());
        }
        check_length("text", &wire.text, MAX_VALUE_CHARS).map_err(Fault::from)?;
        let page = self
            .book()?
            .list(stage(wire.status), wire.text.trim(), size, given(&wire.page_token).as_deref())
            .await
            .map_err(failure)?;
        let orders = page.orders.into_iter().map(wire_order).collect();
        Ok(Response::new(v1::ListOrdersResponse { orders, next_page_token: page.next_token.unwrap_or_default() }))
    }

    async fn update_order_status(
        &self,
        request: Request<v1::UpdateOrderStatusRequest>,
    ) -> Result<Response<v1::UpdateOrderStatusResponse>, Status> {
        let wire = request.into_inner();
        let stage = stage(wire.status).filter(|stage| matches!(stage, Stage::Paid | Stage::Cancelled));
        let stage = stage
            .ok_or_else(|| Fault::from(refuse("status", "must be ORDER_STATUS_PAID or ORDER_STATUS_CANCELLED")))?;
        let order = self.book()?.set_status(&wire.order_id, stage).await.map_err(failure)?;
        self.record_order(&order, "");
        Ok(Response::new(v1::UpdateOrderStatusResponse { order: Some(wire_order(order)) }))
    }

    async fn list_failed_webhooks(
        &self,
        request: Request<v1::ListFailedWebhooksRequest>,
    ) -> Result<Response<v1::ListFailedWebhooksResponse>, Status> {
        let failed = self.book()?.failed_webhooks(&request.get_ref().order_id).await.map_err(failure)?;
        let webhooks = failed.into_iter().map(|one| v1::FailedWebhook {
            id: one.id,
            order_id: one.order_id,
            status: wire_status(one.status),
            tries: one.tries,
            cause: one.cause,
            next_try_time: one.next_try.map(reply::timestamp),
        });
        Ok(Response::new(v1::ListFailedWebhooksResponse { webhooks: webhooks.collect() }))
    }

    async fn resend_webhook(
        &self,
        request: Request<v1::ResendWebhookRequest>,
    ) -> Result<Response<v1::ResendWebhookResponse>, Status> {
        self.book()?.resend(&request.get_ref().id).await.map_err(failure)?;
        Ok(Response::new(v1::ResendWebhookResponse {}))
    }
}
