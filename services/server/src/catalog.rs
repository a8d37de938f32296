//! `CatalogService`.

use giftgenius_catalog::GiftId;
use giftgenius_index::{Change, IndexError, Role};
use giftgenius_proto::v1::catalog_service_server::CatalogService;
use giftgenius_proto::{ErrorCode, Failure, v1};
use giftgenius_recommender::limits::{check_count, check_id, refuse};
use giftgenius_recommender::{Recommender, Result};
use jiff::{SignedDuration, Timestamp};
use tonic::{Request, Response, Status};

use crate::fault::Fault;
use crate::products::Products;
use crate::{Service, upsert};

const MAX_BATCH: usize = 1_000;
/// Clocks differ a little. An update from further ahead would shut out the true ones until its time.
const MAX_AHEAD: SignedDuration = SignedDuration::from_mins(5);

type Changes = (GiftId, Vec<Change>);

fn not_stored(error: IndexError) -> Failure {
    if let IndexError::ReadOnly = error {
        return Failure::new(ErrorCode::ReadOnly, error.to_string());
    }
    tracing::error!(%error, "cannot write the journal");
    if let IndexError::Storage(_) = error {
        // A write that got no answer may have arrived all the same.
        let message = "the change is not acknowledged, because the journal's storage does not answer; send it again";
        return Failure::new(ErrorCode::ServiceUnavailable, message);
    }
    let cause =
        if let IndexError::Io { cause, .. } = &error { cause.to_string() } else { "see the server's log".to_owned() };
    Failure::new(
        ErrorCode::ServiceUnavailable,
        format!("nothing was changed, because the journal cannot be written: {cause}"),
    )
}

fn upserted(wire: v1::CatalogGift, _: &mut Products, shop: Recommender) -> Result<Changes> {
    let mut gift = upsert::gift(wire, shop)?;
    shop.settings.curation.apply(&mut gift);
    let is_hidden = shop.settings.curation.hides(&gift).is_some();
    Ok((gift.id.clone(), vec![if is_hidden { Change::Delete } else { Change::Upsert(Box::new(gift)) }]))
}

fn deleted(id: String, products: &mut Products, _: Recommender) -> Result<Changes> {
    check_id("gift_ids", &id)?;
    let known = products.id_of(&id)?;
    Ok((known.unwrap_or(GiftId(id)), vec![Change::Delete]))
}

fn restocked(wire: v1::InventoryUpdate, products: &mut Products, shop: Recommender) -> Result<Changes> {
    check_id("gift_id", &wire.gift_id)?;
    let (gift_id, variant_id) = products.variant(&wire.gift_id, &wire.variant_id)?;
    let mut changes = Vec::new();
    if let Some(availability) = wire.availability {
        changes.push(Change::Stock { variant_id: variant_id.clone(), stock: upsert::stock(availability)? });
    }
    if let Some(pricing) = wire.pricing {
        let (price, list_price, sale) = upsert::pricing(pricing, shop)?;
        changes.push(Change::Price { variant_id, price, list_price, sale });
    }
    if changes.is_empty() {
        Err(refuse("availability", "and pricing are both missing; give one"))
    } else {
        Ok((gift_id, changes))
    }
}

impl Service {
    /// Checks each item alone, and writes the good ones together.
    fn change<T>(
        &self,
        (field, items): (&str, Vec<T>),
        time: Option<prost_types::Timestamp>,
        id_of: fn(&T) -> &String,
        check: fn(T, &mut Products, Recommender) -> Result<Changes>,
    ) -> Result<Vec<v1::ItemResult>, Fault> {
        if self.index.role() == Role::Follower {
            return Err(not_stored(IndexError::ReadOnly).into());
        }
        check_count(field, items.len(), MAX_BATCH)?;
        let time = time.map(|time| upsert::time("update_time", time)).transpose()?;
        if let Some(time) = time.filter(|time| *time > Timestamp::now() + MAX_AHEAD) {
            return Err(refuse(
                "update_time",
                format!("is {time}, in the future; correct the sender's clock, or leave it out"),
            )
            .into());
        }
        let (mut updates, mut results) = (Vec::new(), Vec::with_capacity(items.len()));
        let mut products = Products::new(&self.index);
        for item in items {
            let mut result = v1::ItemResult { gift_id: id_of(&item).clone(), ..Default::default() };
            match self.with_recommender(|shop| check(item, &mut products, shop)).map_err(Fault::from) {
                Ok((id, changes)) => updates.extend(changes.into_iter().map(|change| (id.clone(), change))),
                Err(fault) if fault.0.code.is_retryable() => return Err(fault),
                Err(Fault(failure)) => {
                    (result.error_code, result.error_message) = (failure.code.as_str().into(), failure.message)
                }
            }
            results.push(result);
        }
        let count = updates.len() as u64;
        self.index.change(updates, time).map_err(not_stored)?;
        self.metrics.updates.inc_by(count);
        Ok(results)
    }
}

/// Waiting for the disk must not hold up other calls on this thread.
pub(crate) fn off_the_runtime<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Status> {
    Ok(tokio::task::block_in_place(work)?)
}

#[tonic::async_trait]
impl CatalogService for Service {
    async fn upsert_gifts(
        &self,
        request: Request<v1::UpsertGiftsRequest>,
    ) -> Result<Response<v1::UpsertGiftsResponse>, Status> {
        let wire = request.into_inner();
        let results =
            off_the_runtime(|| self.change(("gifts", wire.gifts), wire.update_time, |gift| &gift.id, upserted))?;
        Ok(Response::new(v1::UpsertGiftsResponse { results }))
    }

    async fn delete_gifts(
        &self,
        request: Request<v1::DeleteGiftsRequest>,
    ) -> Result<Response<v1::DeleteGiftsResponse>, Status> {
        let wire = request.into_inner();
        let results = off_the_runtime(|| self.change(("gift_ids", wire.gift_ids), wire.update_time, |id| id, deleted))?;
        Ok(Response::new(v1::DeleteGiftsResponse { results }))
    }

    async fn update_inventory(
        &self,
        request: Request<v1::UpdateInventoryRequest>,
    ) -> Result<Response<v1::UpdateInventoryResponse>, Status> {
        let wire = request.into_inner();
        let results = off_the_runtime(|| {
            self.change(("updates", wire.updates), wire.update_time, |one| &one.gift_id, restocked)
        })?;
        Ok(Response::new(v1::UpdateInventoryResponse { results }))
    }
}
