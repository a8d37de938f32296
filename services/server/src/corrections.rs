//! `CorrectionService`.

use std::collections::BTreeSet;
use std::sync::Arc;

use giftgenius_catalog::{Correction, GiftId};
use giftgenius_index::{Amendment, Edit, IndexError, Register};
use giftgenius_proto::v1::correction_service_server::CorrectionService;
use giftgenius_proto::{ErrorCode, Failure, v1};
use giftgenius_recommender::Recommender;
use giftgenius_recommender::limits::{MAX_VALUE_CHARS, check_count, check_id, check_length, quoted, refuse};
use tonic::{Request, Response, Status};

use crate::catalog::off_the_runtime;
use crate::fault::{Fault, Result};
use crate::staff::{self, wire_campaign, wire_correction};
use crate::{Service, reply};

const MAX_GIFTS: usize = 100_000;
const MAX_CAMPAIGNS: usize = 200;
const LISTED_EDITS: usize = 50;
const LISTED_GIFTS: usize = 10;

impl From<IndexError> for Fault {
    fn from(error: IndexError) -> Self {
        tracing::error!(%error, "cannot store an edit");
        Failure::new(
            ErrorCode::ServiceUnavailable,
            "the edit is not acknowledged, because it cannot be stored; send it again",
        )
        .into()
    }
}

fn conflict(what: &str, revision: u64) -> Fault {
    Failure::new(
        ErrorCode::EditConflict,
        format!("edit {revision} has changed {what} in the meantime; look at it again first"),
    )
    .into()
}

/// What sets a value, unless someone else has set it to another since `seen`.
fn amend<Id: Ord + Clone, T: PartialEq>(
    register: &Register<Id, T>,
    (id, after, seen): (Id, Option<Arc<T>>, Option<u64>),
    name: fn(&Id) -> String,
) -> Result<Option<Amendment<Id, T>>> {
    let revision = register.revision(&id);
    match register.amendment(id, after) {
        Some(amendment) if seen.is_some_and(|seen| seen < revision) => Err(conflict(&name(&amendment.id), revision)),
        amendment => Ok(amendment),
    }
}

fn undo<Id: Ord + Clone, T: PartialEq>(
    register: &Register<Id, T>,
    made: &[Amendment<Id, T>],
    name: fn(&Id) -> String,
) -> Result<Vec<Amendment<Id, T>>> {
    let reverse = |Amendment { id, before, after }: &Amendment<Id, T>| {
        let seen = (register.get(id) != after.as_ref()).then_some(0);
        amend(register, (id.clone(), before.clone(), seen), name).transpose()
    };
    made.iter().filter_map(reverse).collect()
}

fn gift_name(id: &GiftId) -> String {
    quoted(&id.0)
}

fn campaign_name(id: &u64) -> String {
    format!("campaign {id}")
}

fn wanted(wire: v1::GiftCorrection, shop: Recommender) -> Result<(GiftId, Option<Arc<Correction>>, Option<u64>)> {
    check_id("gift_id", &wire.gift_id)?;
    let id = GiftId(wire.gift_id);
    // A product that the feed lacks for now keeps its correction, which can still be changed.
    let id = if shop.snapshot.correction(&id).is_some() { id } else { shop.product_id(&id.0)? };
    let correction = shop.checked_correction(staff::correction(wire.correction.unwrap_or_default())?)?;
    Ok((id, (correction != Correction::default()).then(|| Arc::new(correction)), wire.revision))
}

fn wire_edit(number: u64, edit: &Edit, only: &str) -> v1::Edit {
    let gifts = edit.gifts.iter().filter(|one| only.is_empty() || one.id.0 == only).take(LISTED_GIFTS);
    let gifts = gifts.map(|Amendment { id, before, after }| v1::GiftChange {
        gift_id: id.0.clone(),
        before: before.as_deref().map(wire_correction),
        after: after.as_deref().map(wire_correction),
    });
    let campaigns = edit.campaigns.iter().map(|Amendment { id, before, after }| v1::CampaignChange {
        id: *id,
        before: before.as_deref().map(wire_campaign),
        after: after.as_deref().map(wire_campaign),
    });
    v1::Edit {
        number,
        time: Some(reply::timestamp(edit.time)),
        note: edit.note.clone(),
        gifts: gifts.collect(),
        gift_count: edit.gifts.len() as u64,
        campaigns: campaigns.collect(),
    }
}

impl Service {
    fn correct(&self, wire: v1::CorrectGiftsRequest) -> Result<u64> {
        check_count("gifts", wire.gifts.len(), MAX_GIFTS)?;
        check_length("note", &wire.note, MAX_VALUE_CHARS)?;
        let gifts = self
            .with_recommender(|shop| wire.gifts.into_iter().map(|one| wanted(one, shop)).collect::<Result<Vec<_>>>())?;
        let mut named = BTreeSet::new();
        if let Some((twice, ..)) = gifts.iter().find(|(id, ..)| !named.insert(id)) {
            return Err(refuse("gifts", format!("names {} twice; send it once", gift_name(twice))).into());
        }
        self.index.edit(|now, _| {
            let gifts = gifts.iter().filter_map(|one| amend(&now.gifts, one.clone(), gift_name).transpose());
            Ok(Edit { note: wire.note.clone(), gifts: gifts.collect::<Result<_>>()?, ..Edit::default() })
        })
    }

    fn change_campaign(&self, wire: v1::SetCampaignRequest) -> Result<u64> {
        let checked = |campaign| self.with_recommender(|shop| shop.checked_campaign(staff::campaign(campaign)?));
        let campaign = wire.campaign.map(checked).transpose()?.map(Arc::new);
        self.index.edit(|now, _| {
            if wire.id == 0 && now.campaigns.iter().count() >= MAX_CAMPAIGNS {
                return Err(refuse(
                    "campaign",
                    format!("would be one more than {MAX_CAMPAIGNS}; remove one that has ended"),
                )
                .into());
            } else if wire.id != 0 && now.campaigns.revision(&wire.id) == 0 {
                return Err(refuse("id", format!("is {}, which no campaign has; send 0 to begin one", wire.id)).into());
            }
            let id = if wire.id == 0 { now.revision + 1 } else { wire.id };
            let amendment = amend(&now.campaigns, (id, campaign.clone(), wire.revision), campaign_name)?;
            Ok(Edit { campaigns: Vec::from_iter(amendment), ..Edit::default() })
        })
    }

    fn undo(&self, number: u64) -> Result<u64> {
        self.index.edit(|now, edits| {
            let made = edits.get((number as usize).wrapping_sub(1));
            let made =
                made.ok_or_else(|| refuse("number", format!("is {number}; ListEdits gives those of the edits")))?;
            Ok(Edit {
                note: format!("Undoes edit {number}"),
                gifts: undo(&now.gifts, &made.gifts, gift_name)?,
                campaigns: undo(&now.campaigns, &made.campaigns, campaign_name)?,
                ..Edit::default()
            })
        })
    }
}

#[tonic::async_trait]
impl CorrectionService for Service {
    async fn get_corrections(
        &self,
        request: Request<v1::GetCorrectionsRequest>,
    ) -> Result<Response<v1::GetCorrectionsResponse>, Status> {
        let (snapshot, ids) = (self.index.snapshot(), request.into_inner().gift_ids);
        check_count("gift_ids", ids.len(), MAX_GIFTS).map_err(Fault::from)?;
        let now = snapshot.corrections();
        let ids: Vec<GiftId> = match ids.is_empty() {
            true => now.gifts.iter().map(|(id, _)| id.clone()).collect(),
            false => ids.into_iter().map(GiftId).collect(),
        };
        let gift = |id: GiftId| v1::GiftCorrection {
            correction: snapshot.correction(&id).map(wire_correction),
            revision: Some(now.gifts.revision(&id)),
            gift_id: id.0,
        };
        Ok(Response::new(v1::GetCorrectionsResponse {
            gifts: ids.into_iter().map(gift).collect(),
            campaigns: now.campaigns.iter().map(|(id, campaign)| (*id, wire_campaign(campaign))).collect(),
            revision: now.revision,
        }))
    }

    async fn correct_gifts(
        &self,
        request: Request<v1::CorrectGiftsRequest>,
    ) -> Result<Response<v1::CorrectGiftsResponse>, Status> {
        Ok(Response::new(v1::CorrectGiftsResponse {
            revision: off_the_runtime(|| self.correct(request.into_inner()))?,
        }))
    }

    async fn set_campaign(
        &self,
        request: Request<v1::SetCampaignRequest>,
    ) -> Result<Response<v1::SetCampaignResponse>, Status> {
        Ok(Response::new(v1::SetCampaignResponse {
            revision: off_the_runtime(|| self.change_campaign(request.into_inner()))?,
        }))
    }

    async fn list_edits(
        &self,
        request: Request<v1::ListEditsRequest>,
    ) -> Result<Response<v1::ListEditsResponse>, Status> {
        let (v1::ListEditsRequest { before, gift_id }, all) =
            (request.into_inner(), tokio::task::block_in_place(|| self.index.edits()));
        let earlier = (1..=all.len() as u64).rev().filter(|number| before == 0 || *number < before);
        let edits = earlier.map(|number| wire_edit(number, &all[number as usize - 1], &gift_id));
        let edits = edits.filter(|edit| gift_id.is_empty() || !edit.gifts.is_empty()).take(LISTED_EDITS);
        Ok(Response::new(v1::ListEditsResponse { edits: edits.collect() }))
    }

    async fn undo_edit(&self, request: Request<v1::UndoEditRequest>) -> Result<Response<v1::UndoEditResponse>, Status> {
        Ok(Response::new(v1::UndoEditResponse { revision: off_the_runtime(|| self.undo(request.get_ref().number))? }))
    }
}
