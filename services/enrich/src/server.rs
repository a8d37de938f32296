//! Sends requests to an OpenAI-compatible server, several at a time, and gives up early on one that keeps failing.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use giftgenius_catalog::{Progress, web_link};
use giftgenius_http::{Client, Credential, HttpError, with_retries};
use giftgenius_taxonomy::{Reading, TextKey};
use serde_json::Value;

use crate::answer::{self, Flaw};
use crate::asker::Asker;
use crate::queue::Text;
use crate::tally::Tally;

const MAX_ANSWER_BYTES: u64 = 16 << 20;
/// After so many failures with no success between them, the rest would fail too.
const FAILURES_IN_A_ROW: u32 = 5;

pub struct Server {
    endpoint: String,
    client: Client,
}

enum Failure {
    /// Fewer products at once may fare better.
    OfAnswer(String),
    /// No other request will fare better, even if it has been retried.
    OfServer(String),
}

impl From<HttpError> for Failure {
    fn from(error: HttpError) -> Self {
        match error.status() {
            Some(401 | 403) => Self::OfServer(format!("{error}, so check enrich.key")),
            Some(404 | 405 | 300..400) => Self::OfServer(format!("{error}, so check enrich.url and enrich.model")),
            Some(400 | 413 | 422) => {
                Self::OfAnswer(format!("{error}, so check that enrich.model takes a JSON schema and 16,000 tokens"))
            }
            Some(_) => Self::OfServer(error.to_string()),
            None => Self::OfServer(format!("the server did not answer ({error})")),
        }
    }
}

struct Run<B, K, E> {
    batches: B,
    /// Halves of batches whose answers failed.
    halves: Vec<Vec<Text>>,
    keep: K,
    tally: Tally,
    failures: u32,
    /// Why the rest is not asked about.
    given_up: Option<String>,
    error: Option<E>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<B, K, E> Run<B, K, E>
where
    B: Iterator<Item = io::Result<Vec<Text>>>,
    K: FnMut(&[(TextKey, Reading)]) -> Result<(), E>,
    E: From<io::Error>,
{
    fn next(&mut self) -> Option<Vec<Text>> {
        while self.error.is_none() {
            match (self.halves.pop().map(Ok).or_else(|| self.batches.next())?, &self.given_up) {
                (Ok(batch), Some(cause)) => self.tally.leave(batch.len(), cause),
                (Ok(batch), None) => return Some(batch),
                (Err(error), _) => self.error = Some(error.into()),
            }
        }
        None
    }

    /// Returns how many texts are done with.
    fn settle(&mut self, mut batch: Vec<Text>, outcome: Result<Vec<(TextKey, Reading)>, Failure>) -> usize {
        let count = batch.len();
        match outcome {
            Ok(readings) => {
                self.error = self.error.take().or((self.keep)(&readings).err());
                self.tally.read.extend(readings.iter().map(|(key, _)| *key));
                self.tally.leave(count - readings.len(), Flaw::Unusable);
                self.failures = 0;
            }
            Err(Failure::OfAnswer(_)) if count > 1 => {
                self.halves.extend([batch.split_off(count / 2), batch]);
                return 0;
            }
            Err(Failure::OfAnswer(cause)) => {
                self.failures += 1;
                self.tally.leave(count, &cause);
                self.given_up = self.given_up.take().or((self.failures >= FAILURES_IN_A_ROW).then_some(cause));
            }
            Err(Failure::OfServer(cause)) => {
                self.tally.leave(count, &cause);
                self.given_up = Some(cause);
            }
        }
        count
    }
}

impl Server {
    /// `url` is as `https://HOST/v1`.
    pub fn new(url: &str, key: Option<&str>, timeout: Duration) -> Result<Self, &'static str> {
        let url = web_link(url).ok_or("enrich.url must be an HTTP(S) address, such as https://api.openai.com/v1")?;
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let endpoint =
            format!("{}/chat/completions{query}", path.trim_end_matches('/').trim_end_matches("/chat/completions"));
        let credential = |key| {
            Credential::new(&url, &format!("Authorization: Bearer {key}")).ok_or("enrich.key must be one line of text")
        };
        let credentials = key.filter(|key| !key.is_empty()).map(credential).transpose()?;
        Ok(Self { endpoint, client: Client::new(timeout, credentials.into_iter().collect()) })
    }

    /// Its host and port, without any password or token.
    pub fn origin(&self) -> &str {
        self.endpoint.split('/').nth(2).and_then(|authority| authority.rsplit('@').next()).unwrap_or_default()
    }

    fn complete(&self, request: &Value) -> Result<Value, HttpError> {
        let body = request.to_string();
        with_retries(|| {
            let mut response = self.client.post_json(&self.endpoint, &[], &body)?;
            let bytes = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
            Ok(serde_json::from_slice(&bytes).unwrap_or_default())
        })
    }

    /// Passes each answer's readings to `keep`. Only a failure of that, or of the queue, is an error.
    pub fn ask<E: From<io::Error> + Send>(
        &self,
        asker: &Asker,
        batches: impl Iterator<Item = io::Result<Vec<Text>>> + Send,
        concurrency: usize,
        progress: &dyn Progress,
        keep: impl FnMut(&[(TextKey, Reading)]) -> Result<(), E> + Send,
    ) -> Result<Tally, E> {
        let (halves, tally, failures, given_up) = Default::default();
        let run = Mutex::new(Run { batches, halves, keep, tally, failures, given_up, error: None });
        let step = || {
            let batch = locked(&run).next()?;
            let (completion, keys) =
                (self.complete(&asker.request(&batch)), batch.iter().map(Text::key).collect::<Vec<_>>());
            let tokens = completion.as_ref().map(answer::tokens).unwrap_or_default();
            let outcome = completion.map_err(Failure::from).and_then(|completion| {
                let readings = answer::readings(&completion, keys.len(), |key| keys.contains(&key), &asker.taxonomy);
                readings.map_err(|flaw| Failure::OfAnswer(flaw.to_string()))
            });
            let mut run = locked(&run);
            run.tally.spend(tokens);
            progress.advance(run.settle(batch, outcome) as u64);
            Some(())
        };
        // Until one request has worked, they go one at a time: that tries the key once, and fills the provider's cache.
        while locked(&run).tally.read.is_empty() && step().is_some() {}
        std::thread::scope(|scope| (0..concurrency).for_each(|_| drop(scope.spawn(|| while step().is_some() {}))));
        let Run { tally, error, .. } = run.into_inner().unwrap_or_else(PoisonError::into_inner);
        error.map_or(Ok(tally), Err)
    }
}
