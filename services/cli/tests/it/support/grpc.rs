//! A blocking gRPC client, and the messages that tests send most.

use std::fmt::Debug;
use std::sync::LazyLock;

use giftgenius_proto::{Connection, ErrorCode, Failure, v1};
use tokio::runtime::Runtime;
use tonic::Status;
use tonic::transport::Endpoint;

use super::PATIENCE;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}

pub(crate) struct Client(pub(crate) Connection);

macro_rules! calls {
    ($($service:ident.$method:ident($request:ident) -> $response:ident;)*) => {
        impl Client {
            $(pub(crate) fn $method(&self, request: v1::$request) -> Result<v1::$response, Status> {
                block_on(self.0.$service().$method(request)).map(tonic::Response::into_inner)
            })*
        }
    };
}

calls! {
    recommender.recommend_gifts(RecommendGiftsRequest) -> RecommendGiftsResponse;
    recommender.get_gift(GetGiftRequest) -> GetGiftResponse;
    recommender.batch_get_gifts(BatchGetGiftsRequest) -> BatchGetGiftsResponse;
    recommender.get_shop(GetShopRequest) -> GetShopResponse;
    catalog.upsert_gifts(UpsertGiftsRequest) -> UpsertGiftsResponse;
    catalog.delete_gifts(DeleteGiftsRequest) -> DeleteGiftsResponse;
    catalog.update_inventory(UpdateInventoryRequest) -> UpdateInventoryResponse;
    corrections.get_corrections(GetCorrectionsRequest) -> GetCorrectionsResponse;
    corrections.correct_gifts(CorrectGiftsRequest) -> CorrectGiftsResponse;
    corrections.set_campaign(SetCampaignRequest) -> SetCampaignResponse;
    corrections.list_edits(ListEditsRequest) -> ListEditsResponse;
    corrections.undo_edit(UndoEditRequest) -> UndoEditResponse;
    orders.list_failed_webhooks(ListFailedWebhooksRequest) -> ListFailedWebhooksResponse;
    orders.create_gift_order(CreateGiftOrderRequest) -> CreateGiftOrderResponse;
    orders.get_order(GetOrderRequest) -> GetOrderResponse;
    orders.list_orders(ListOrdersRequest) -> ListOrdersResponse;
    orders.update_order_status(UpdateOrderStatusRequest) -> UpdateOrderStatusResponse;
}

impl Client {
    /// With no token.
    pub(crate) fn new(url: &str) -> Self {
        let _context = RUNTIME.enter();
        Self(Connection::new(Endpoint::from_shared(url.to_owned()).unwrap().timeout(PATIENCE).connect_lazy()))
    }

    pub(crate) fn with_token(self, token: &str) -> Self {
        Self(self.0.with_token(token).unwrap())
    }

    #[track_caller]
    pub(crate) fn shop(&self) -> v1::GetShopResponse {
        self.get_shop(v1::GetShopRequest {}).unwrap()
    }

    /// The sorted ids of the gifts for a segment, up to a price in dollars.
    #[track_caller]
    pub(crate) fn gifts_for(&self, segment: &str, most: u32) -> Vec<String> {
        let items = self.recommend_gifts(request(&[segment], most)).unwrap().items;
        let mut ids: Vec<String> = items.into_iter().map(|item| item.id).collect();
        ids.sort_unstable();
        ids
    }

    /// Today's price of a product's first variant. `None` if there is no such product.
    #[track_caller]
    pub(crate) fn price_of(&self, id: &str) -> Option<f64> {
        let found = self.get_gift(v1::GetGiftRequest { gift_id: id.into(), ..Default::default() });
        if let Ok(response) = found {
            return Some(amount(&response.gift.unwrap().variants[0].price));
        }
        assert_eq!(refusal(found).code, ErrorCode::GiftNotFound);
        None
    }

    /// Adds or replaces one product, which must be valid.
    pub(crate) fn upsert(&self, gift: v1::CatalogGift) -> Result<(), Status> {
        let response = self.upsert_gifts(v1::UpsertGiftsRequest { gifts: vec![gift], update_time: None })?;
        assert_eq!(error_codes(&response.results), [""], "{response:?}");
        Ok(())
    }

    /// Changes one variant, which must exist.
    pub(crate) fn update(&self, update: v1::InventoryUpdate) -> Result<(), Status> {
        let response =
            self.update_inventory(v1::UpdateInventoryRequest { updates: vec![update], update_time: None })?;
        assert_eq!(error_codes(&response.results), [""], "{response:?}");
        Ok(())
    }

    /// Returns the revision.
    pub(crate) fn correct(&self, id: &str, correction: v1::Correction, revision: Option<u64>) -> Result<u64, Status> {
        let gifts = vec![v1::GiftCorrection { gift_id: id.into(), correction: Some(correction), revision }];
        Ok(self.correct_gifts(v1::CorrectGiftsRequest { gifts, note: String::new() })?.revision)
    }

    #[track_caller]
    pub(crate) fn order(&self, request: v1::CreateGiftOrderRequest) -> v1::Order {
        self.create_gift_order(request).unwrap().order.unwrap()
    }

    #[track_caller]
    pub(crate) fn newest_orders(&self) -> Vec<v1::Order> {
        self.list_orders(v1::ListOrdersRequest::default()).unwrap().orders
    }

    pub(crate) fn mark(&self, order: &v1::Order, status: v1::OrderStatus) -> Result<v1::Order, Status> {
        let request = v1::UpdateOrderStatusRequest { order_id: order.id.clone(), status: status.into() };
        Ok(self.update_order_status(request)?.order.unwrap())
    }
}

/// The service's own reason for failing a call.
#[track_caller]
pub(crate) fn refusal<T: Debug>(outcome: Result<T, Status>) -> Failure {
    let status = outcome.unwrap_err();
    Failure::of_status(&status).unwrap_or_else(|| panic!("{status:?} has no ErrorInfo"))
}

pub(crate) fn error_codes(results: &[v1::ItemResult]) -> Vec<&str> {
    results.iter().map(|result| result.error_code.as_str()).collect()
}

pub(crate) fn amount(money: &Option<v1::Money>) -> f64 {
    money.as_ref().unwrap().amount.parse().unwrap()
}

pub(crate) fn request(segments: &[&str], most: u32) -> v1::RecommendGiftsRequest {
    v1::RecommendGiftsRequest {
        segments: segments.iter().map(|segment| segment.to_string()).collect(),
        budget: Some(v1::Budget { currency: "USD".into(), min: String::new(), max: most.to_string() }),
        ..Default::default()
    }
}

pub(crate) fn pricing(dollars: u32) -> v1::Pricing {
    v1::Pricing { price: Some(v1::Money { currency: "USD".into(), amount: dollars.to_string() }), ..Default::default() }
}

pub(crate) fn gift(id: &str, title: &str, dollars: u32) -> v1::CatalogGift {
    v1::CatalogGift {
        id: id.into(),
        texts: vec![v1::GiftText { title: title.into(), ..Default::default() }],
        variants: vec![v1::CatalogVariant { pricing: Some(pricing(dollars)), ..Default::default() }],
        ..Default::default()
    }
}

pub(crate) fn new_price(id: &str, pricing: v1::Pricing) -> v1::InventoryUpdate {
    v1::InventoryUpdate { gift_id: id.into(), pricing: Some(pricing), ..Default::default() }
}

pub(crate) fn new_stock(id: &str, count: i32) -> v1::InventoryUpdate {
    let availability = v1::Availability { level: Some(v1::availability::Level::Stock(count)) };
    v1::InventoryUpdate { gift_id: id.into(), availability: Some(availability), ..Default::default() }
}

pub(crate) fn order_of(id: &str, quantity: i32) -> v1::CreateGiftOrderRequest {
    let line = v1::OrderLineRequest { gift_id: id.into(), quantity: Some(quantity), ..Default::default() };
    v1::CreateGiftOrderRequest { lines: vec![line], ..Default::default() }
}

pub(crate) fn hidden() -> v1::Correction {
    v1::Correction { hide: true, ..Default::default() }
}
