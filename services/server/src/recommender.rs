//! `RecommenderService`. A search is so short that handing it to another thread would cost more than it saves, so it
//! runs where the call arrives.

use giftgenius_events::{AnswerId, Event, Voter};
use giftgenius_proto::v1;
use giftgenius_proto::v1::recommender_service_server::RecommenderService;
use giftgenius_recommender::limits::{
    MAX_VALUE_CHARS, QUANTITIES, check_count, check_id, check_length, check_range, check_values, refuse,
};
use giftgenius_recommender::{Answer, Budget, RecommendError, Recommender, Result};
use tonic::{Request, Response, Status};

use crate::fault::failure_of;
use crate::{Service, parse, reply};

const MAX_DESCRIPTION_CHARS: usize = 4_000;
const MAX_BATCH: usize = 100;
const MAX_BATCH_BYTES: usize = 16 << 20;

impl Service {
    async fn answer<In, Out>(
        &self,
        request: Request<In>,
        work: impl FnOnce(In, Recommender) -> Result<Out>,
    ) -> Result<Response<Out>, Status> {
        let answer =
            self.load.in_turn(|| self.with_recommender(|shop| work(request.into_inner(), shop)).map_err(failure_of));
        Ok(Response::new(answer.await?))
    }

    fn list(
        &self,
        answer: Answer,
        budget: Option<Budget>,
        source: Option<&str>,
        shop: Recommender,
    ) -> (Vec<v1::Item>, v1::ListMeta) {
        self.metrics.empty_answers.inc_by(answer.items.is_empty().into());
        for interest in answer.unmet.iter().map(|id| &shop.snapshot.taxonomy().interest(*id).id) {
            self.metrics.unmet_segments.get_or_create(&[("segment", interest.clone())]).inc();
        }
        let answer_id = self.record_answer(&answer, budget, source, shop).map(|id| id.to_string()).unwrap_or_default();
        let (items, meta) = reply::list(answer, budget, shop);
        (items, v1::ListMeta { answer_id, ..meta })
    }
}

#[tonic::async_trait]
impl RecommenderService for Service {
    async fn recommend_gifts(
        &self,
        request: Request<v1::RecommendGiftsRequest>,
    ) -> Result<Response<v1::RecommendGiftsResponse>, Status> {
        self.answer(request, |wire, shop| {
            let request = parse::recommend_request(wire, shop)?;
            let (items, mut meta) = self.list(shop.recommend(&request)?, request.budget, None, shop);
            if meta.occasion.is_empty() {
                meta.occasion = "unspecified".to_owned();
            }
            Ok(v1::RecommendGiftsResponse { items, meta: Some(meta) })
        })
        .await
    }

    async fn similar_gifts(
        &self,
        request: Request<v1::SimilarGiftsRequest>,
    ) -> Result<Response<v1::SimilarGiftsResponse>, Status> {
        self.answer(request, |wire, shop| {
            let request = parse::similar_request(wire, shop)?;
            let (items, meta) = self.list(shop.similar(&request)?, request.budget, Some(&request.gift_id), shop);
            Ok(v1::SimilarGiftsResponse { items, meta: Some(meta) })
        })
        .await
    }

    async fn profile_to_segments(
        &self,
        request: Request<v1::ProfileToSegmentsRequest>,
    ) -> Result<Response<v1::ProfileToSegmentsResponse>, Status> {
        self.answer(request, |wire, shop| {
            check_length("description", &wire.description, MAX_DESCRIPTION_CHARS)?;
            check_values("interests", &wire.interests)?;
            let known = parse::recipient("recipient", wire.recipient, shop.settings.language_for(&wire.locale), shop)?;
            let reading = shop.read_profile(&wire.description, &wire.interests, known, &wire.locale);
            Ok(v1::ProfileToSegmentsResponse {
                segments: reading.segments,
                avoid: reading.avoid,
                recipient: Some(reply::recipient(reading.recipient)),
                occasion: reading.occasion.unwrap_or_default(),
                question: reading.question.unwrap_or_default(),
                budget: reading.budget.map(reply::budget),
                arrive_within_days: reading.arrive_within_days.map(i32::from),
                language: reading.language.code().to_owned(),
            })
        })
        .await
    }

    async fn get_gift(&self, request: Request<v1::GetGiftRequest>) -> Result<Response<v1::GetGiftResponse>, Status> {
        self.answer(request, |wire, shop| {
            let country = (!wire.country.is_empty()).then(|| parse::country("country", &wire.country)).transpose()?;
            Ok(v1::GetGiftResponse {
                gift: Some(reply::gift(shop.find(&wire.gift_id)?.1, &wire.locale, country, shop)),
            })
        })
        .await
    }

    async fn batch_get_gifts(
        &self,
        request: Request<v1::BatchGetGiftsRequest>,
    ) -> Result<Response<v1::BatchGetGiftsResponse>, Status> {
        self.answer(request, |wire, shop| {
            check_count("gift_ids", wire.gift_ids.len(), MAX_BATCH)?;
            let mut response = v1::BatchGetGiftsResponse::default();
            let mut bytes = 0;
            for id in wire.gift_ids {
                match shop.find(&id) {
                    Ok((_, mut entry)) => {
                        entry.gift.variants.retain(|_| !wire.without_variants);
                        let gift = reply::gift(entry, &wire.locale, None, shop);
                        bytes += prost::Message::encoded_len(&gift);
                        if bytes > MAX_BATCH_BYTES && !response.gifts.is_empty() {
                            let fit = response.gifts.len();
                            return Err(refuse(
                                "gift_ids",
                                format!("names over 16 MB of gifts; ask for {fit} at a time"),
                            ));
                        }
                        response.gifts.push(gift);
                    }
                    Err(RecommendError::Unreadable) => return Err(RecommendError::Unreadable),
                    Err(_) => response.missing_ids.push(id),
                }
            }
            Ok(response)
        })
        .await
    }

    async fn list_segments(
        &self,
        request: Request<v1::ListSegmentsRequest>,
    ) -> Result<Response<v1::ListSegmentsResponse>, Status> {
        self.answer(request, |wire, shop| {
            let (taxonomy, language) = (shop.snapshot.taxonomy(), shop.settings.language_for(&wire.locale));
            let id_of = |id| taxonomy.interest(id).id.clone();
            let segments = taxonomy.interests().map(|(_, interest)| v1::Segment {
                id: interest.id.clone(),
                name: interest.name.get(language).to_owned(),
                parent_id: interest.parent.map(id_of).unwrap_or_default(),
                related_ids: interest.related.iter().copied().map(id_of).collect(),
            });
            let occasions = taxonomy.occasions().iter();
            let occasions =
                occasions.map(|one| v1::Occasion { id: one.id.clone(), name: one.name.get(language).to_owned() });
            let life_stages = taxonomy.stages().iter().map(|stage| stage.id.clone()).collect();
            Ok(v1::ListSegmentsResponse { segments: segments.collect(), occasions: occasions.collect(), life_stages })
        })
        .await
    }

    async fn list_choices(
        &self,
        request: Request<v1::ListChoicesRequest>,
    ) -> Result<Response<v1::ListChoicesResponse>, Status> {
        self.answer(request, |wire, shop| {
            check_values("segments", &wire.segments)?;
            let known = parse::recipient("recipient", wire.recipient, shop.settings.language_for(&wire.locale), shop)?;
            let choices = shop.choices(known, wire.segments, &wire.locale)?;
            let segments = choices.interests.into_iter();
            Ok(v1::ListChoicesResponse {
                ages: choices.ages.into_iter().map(i32::from).collect(),
                segments: segments
                    .map(|one| v1::SegmentChoice { id: one.id, name: one.name, gifts: one.gifts as i64 })
                    .collect(),
                budgets: choices.budgets.into_iter().map(reply::money).collect(),
            })
        })
        .await
    }

    async fn estimate_delivery(
        &self,
        request: Request<v1::EstimateDeliveryRequest>,
    ) -> Result<Response<v1::EstimateDeliveryResponse>, Status> {
        self.answer(request, |wire, shop| {
            let quantity = check_range("quantity", wire.quantity.unwrap_or(1), QUANTITIES)?;
            let estimate =
                shop.estimate_delivery(&wire.gift_id, parse::country("country", &wire.country)?, quantity)?;
            Ok(v1::EstimateDeliveryResponse {
                min_days: (estimate.earliest - estimate.today).get_days(),
                max_days: (estimate.latest - estimate.today).get_days(),
                cost: Some(reply::money(estimate.cost)),
                earliest_date: estimate.earliest.to_string(),
                latest_date: estimate.latest.to_string(),
            })
        })
        .await
    }

    async fn record_click(
        &self,
        request: Request<v1::RecordClickRequest>,
    ) -> Result<Response<v1::RecordClickResponse>, Status> {
        let wire = request.into_inner();
        let answer = AnswerId::parse(&wire.answer_id)
            .ok_or_else(|| refuse("answer_id", "is not that of a list; pass it on as it came"));
        let answer = check_id("gift_id", &wire.gift_id).and(answer).map_err(failure_of)?;
        check_length("shopper", &wire.shopper, MAX_VALUE_CHARS).map_err(failure_of)?;
        if let Some(recorder) = &self.recorder {
            let voter = Voter::of(&wire.shopper, &wire.gift_id);
            recorder.record(jiff::Timestamp::now(), Event::Click(answer, wire.gift_id, voter));
        }
        Ok(Response::new(v1::RecordClickResponse {}))
    }

    async fn get_shop(&self, request: Request<v1::GetShopRequest>) -> Result<Response<v1::GetShopResponse>, Status> {
        self.answer(request, |_, Recommender { snapshot, settings }| {
            let (rates, mut image_origins) = (snapshot.rates(), snapshot.image_origins());
            image_origins.extend(settings.image_origins.iter().map(String::as_str));
            Ok(v1::GetShopResponse {
                name: settings.name.clone(),
                url: settings.curation.shop_url.clone().unwrap_or_default(),
                language: settings.language.code().to_owned(),
                catalog_currency: rates.catalog().to_string(),
                currencies: rates.currencies().map(|currency| currency.to_string()).collect(),
                rates_date: rates.date().map(|date| date.to_string()).unwrap_or_default(),
                rates_are_indicative: rates.is_indicative(),
                shipping_countries: settings.shipping.countries().iter().map(ToString::to_string).collect(),
                takes_orders: self.orders.is_some(),
                image_origins: image_origins.into_iter().map(str::to_owned).collect(),
                product_count: snapshot.product_count() as i64,
                generation: snapshot.generation() as i64,
                catalog_time: Some(reply::timestamp(snapshot.manifest().recipe.as_of)),
            })
        })
        .await
    }
}
