//! `CatalogService`.

use giftgenius_catalog::GiftId;
use giftgenius_index::{Change, IndexError, LiveIndex, Role, Update};
use giftgenius_proto::v1::catalog_service_server::CatalogService;
use giftgenius_proto::{ErrorCode, Failure, v1};
use jiff::{SignedDuration, Timestamp};
use tonic::{Request, Response, Status};

use super::{Service, upsert};
use crate::request::{check_count, check_id, quoted, refuse};
use crate::{Recommender, Result, unreadable};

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

fn upserted(wire: v1::CatalogGift, _: &LiveIndex, shop: Recommender) -> Result<Changes> {
    let mut gift = upsert::gift(wire, shop)?;
    shop.settings.curation.apply(&mut gift);
    let is_hidden = shop.settings.curation.hides(&gift).is_some();
    Ok((gift.id.clone(), vec![if is_hidden { Change::Delete } else { Change::Upsert(Box::new(gift)) }]))
}

fn deleted(id: String, index: &LiveIndex, _: Recommender) -> Result<Changes> {
    check_id("gift_ids", &id)?;
    let known = index.latest(&id).map_err(unreadable)?.map(|gift| gift.id);
    Ok((known.unwrap_or(GiftId(id)), vec![Change::Delete]))
}

fn restocked(wire: v1::InventoryUpdate, index: &LiveIndex, shop: Recommender) -> Result<Changes> {
    check_id("gift_id", &wire.gift_id)?;
    let not_found = |what: &str, id: &str| {
        Failure::new(ErrorCode::GiftNotFound, format!("there is no {what} {}; upsert it first", quoted(id)))
    };
    let gift = index.latest(&wire.gift_id).map_err(unreadable)?.ok_or_else(|| not_found("gift", &wire.gift_id))?;
    let named = if wire.variant_id.is_empty() { &wire.gift_id } else { &wire.variant_id };
    let variant_id = match (gift.variants.iter().find(|variant| variant.id.0 == *named), gift.variants.as_slice()) {
        (None, _) if !wire.variant_id.is_empty() => return Err(not_found("variant", named)),
        (_, [variant]) => variant.id.clone(),
        (Some(variant), _) if !wire.variant_id.is_empty() || wire.gift_id != gift.id.0 => variant.id.clone(),
        (_, variants) => {
            return Err(refuse("variant_id", format!("is needed, because the gift has {} variants", variants.len())));
        }
    };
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
        Ok((gift.id, changes))
    }
}

impl Service {
    /// Checks each item alone, and writes the good ones together.
    fn change<T>(
        &self,
        (field, items): (&str, Vec<T>),
        time: Option<prost_types::Timestamp>,
        id_of: fn(&T) -> &String,
        check: fn(T, &LiveIndex, Recommender) -> Result<Changes>,
    ) -> Result<Vec<v1::ItemResult>> {
        if self.index.role() == Role::Follower {
            return Err(not_stored(IndexError::ReadOnly));
        }
        check_count(field, items.len(), MAX_BATCH)?;
        let time = time.map_or(Ok(Timestamp::now()), |time| upsert::time("update_time", time))?;
        if time > Timestamp::now() + MAX_AHEAD {
            return Err(refuse(
                "update_time",
                format!("is {time}, in the future; correct the sender's clock, or leave it out"),
            ));
        }
        let (mut updates, mut results) = (Vec::new(), Vec::with_capacity(items.len()));
        for item in items {
            let mut result = v1::ItemResult { gift_id: id_of(&item).clone(), ..Default::default() };
            match self.with_recommender(|shop| check(item, &self.index, shop)) {
                Ok((id, changes)) => {
                    updates.extend(changes.into_iter().map(|change| Update { time, gift_id: id.clone(), change }))
                }
                Err(failure) if failure.code.is_retryable() => return Err(failure),
                Err(failure) => {
                    (result.error_code, result.error_message) = (failure.code.as_str().into(), failure.message)
                }
            }
            results.push(result);
        }
        let count = updates.len() as u64;
        self.index.submit(updates).map_err(not_stored)?;
        self.metrics.updates.inc_by(count);
        Ok(results)
    }
}

/// Waiting for the disk must not hold up other calls on this thread.
fn off_the_runtime<T>(work: impl FnOnce() -> Result<T>) -> Result<T, Status> {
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
