//! What the tools share, and who is calling.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use giftgenius_proto::{Connection, Failure, v1};

use crate::limiter::{Limiter, Limits};
use crate::recent::RecentAnswers;
use crate::relay::{new_request_id, relay};

const SHOP_FRESH_FOR: Duration = Duration::from_secs(5);
const CHOICES_FRESH_FOR: Duration = Duration::from_secs(30);
const MAX_KEPT_CHOICES: usize = 500;

/// Who reads an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Over MCP, where every byte costs tokens.
    Model,
    /// Over the JSON API.
    Program,
}

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub audience: Audience,
    /// The host's hint.
    pub locale: Option<&'a str>,
    /// The host's anonymous id of the shopper.
    pub shopper: Option<&'a str>,
    /// Where the call came from, over HTTP.
    pub address: Option<IpAddr>,
}

pub(crate) struct State {
    pub(crate) connection: Connection,
    pub(crate) limiter: Limiter,
    pub(crate) recent: RecentAnswers,
    shop: Mutex<Option<(Instant, Arc<v1::GetShopResponse>)>>,
    choices: Mutex<HashMap<String, (Instant, v1::ListChoicesResponse)>>,
}

/// The tools of one gRPC service. Clones share their state.
#[derive(Clone)]
pub struct Tools(pub(crate) Arc<State>);

/// One call's surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) tools: &'a Tools,
    pub(crate) request_id: &'a str,
    pub(crate) caller: Caller<'a>,
}

impl Call<'_> {
    pub(crate) fn connection(&self) -> &Connection {
        &self.tools.0.connection
    }

    pub(crate) fn locale_or_hint(&self, given: Option<String>) -> String {
        given.or(self.caller.locale.map(str::to_owned)).unwrap_or_default()
    }

    /// Every visit to the finder asks for these, and they cost hundreds of searches.
    pub(crate) async fn choices(&self, request: v1::ListChoicesRequest) -> Result<v1::ListChoicesResponse, Failure> {
        let key = format!("{} {request:?}", self.tools.shop().await.generation);
        let kept = || self.tools.0.choices.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, choices)) = kept().get(&key).filter(|(made, _)| made.elapsed() < CHOICES_FRESH_FOR) {
            return Ok(choices.clone());
        }
        self.tools.0.limiter.admit_costly(self.caller)?;
        let mut client = self.connection().recommender();
        let choices = relay(request, self.request_id, |request| client.list_choices(request)).await?;
        let mut kept = kept();
        kept.retain(|_, (made, _)| made.elapsed() < CHOICES_FRESH_FOR);
        if kept.len() < MAX_KEPT_CHOICES {
            kept.insert(key, (Instant::now(), choices.clone()));
        }
        Ok(choices)
    }
}

impl Tools {
    pub fn new(connection: Connection, limits: Limits) -> Self {
        let (recent, shop, choices) = Default::default();
        Self(Arc::new(State { connection, limiter: Limiter::new(limits), recent, shop, choices }))
    }

    /// Asks the service afresh, which also shows whether it can answer.
    pub async fn fetch_shop(&self) -> Result<Arc<v1::GetShopResponse>, Failure> {
        let mut client = self.0.connection.recommender();
        let shop = Arc::new(relay(v1::GetShopRequest {}, &new_request_id(), |request| client.get_shop(request)).await?);
        *self.0.shop.lock().unwrap_or_else(PoisonError::into_inner) = Some((Instant::now(), shop.clone()));
        Ok(shop)
    }

    /// The shop as it was last known, if the service is down.
    pub async fn shop(&self) -> Arc<v1::GetShopResponse> {
        let known = self.0.shop.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match known {
            Some((fetched, shop)) if fetched.elapsed() < SHOP_FRESH_FOR => shop,
            known => self.fetch_shop().await.unwrap_or_else(|_| known.map(|(_, shop)| shop).unwrap_or_default()),
        }
    }
}
