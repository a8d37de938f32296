//! One run's dealings with a language model: which products lack a reading, and asking about them.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use giftgenius_catalog::{Gift, Progress};
use giftgenius_enrich::{Asker, EnrichSettings, Estimate, Queue, Tally};
use giftgenius_index::{Corrections, Readings, Writer};
use giftgenius_taxonomy::Taxonomy;
use serde::Serialize;

/// Counts of products.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Enriched {
    pub(crate) read: u64,
    pub(crate) reused: u64,
    pub(crate) left_to_words: u64,
    /// As the server counted them.
    pub(crate) input_tokens: u64,
    pub(crate) output_tokens: u64,
    #[serde(skip)]
    pub(crate) warning: Option<String>,
}

impl std::fmt::Display for Enriched {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { read, reused, left_to_words, input_tokens, output_tokens, .. } = self;
        write!(
            out,
            "A language model read {read} products; {reused} had a reading, and {left_to_words} are left to their words."
        )?;
        match input_tokens + output_tokens {
            0 => Ok(()),
            _ => write!(out, " That took {input_tokens} tokens in and {output_tokens} out."),
        }
    }
}

pub(crate) struct Enrichment {
    pub(crate) settings: EnrichSettings,
    pub(crate) asker: Asker,
    pub(crate) known: Readings,
    pub(crate) queue: Queue,
    corrections: Arc<Corrections>,
}

impl Enrichment {
    pub(crate) fn new(
        settings: EnrichSettings,
        known: Readings,
        corrections: Arc<Corrections>,
        taxonomy: Arc<Taxonomy>,
        scratch: &Path,
    ) -> Result<Self> {
        Ok(Self {
            asker: Asker::new(taxonomy, &settings.model, settings.batch_size),
            settings,
            known,
            queue: Queue::new(scratch)?,
            corrections,
        })
    }

    pub(crate) fn offer(&mut self, gifts: &[Gift]) -> std::io::Result<()> {
        let shown: Vec<&Gift> = gifts.iter().filter(|gift| !self.corrections.hides(&gift.id)).collect();
        self.queue.offer(&shown, |key| self.known.has(key))
    }

    /// What a run would send, if there is a server and anything to send to it.
    pub(crate) fn estimate(&mut self) -> Result<Option<Estimate>> {
        let estimate = self.settings.server.as_ref().map(|_| self.asker.estimate(&mut self.queue, self.settings.cap()));
        Ok(estimate.transpose()?.filter(|estimate| estimate.products > 0))
    }

    /// Sends what is unread to the server, if there is one, and keeps each answer as it comes.
    pub(crate) fn ask(&mut self, writer: &Writer, bar: &dyn Progress) -> Result<Tally> {
        let Some((estimate, server)) = self.estimate()?.zip(self.settings.server.as_ref()) else {
            return Ok(Tally::default());
        };
        eprintln!("Sending {estimate} to {}.", server.origin());
        bar.begin("enriching", estimate.products);
        let mut log = writer.reading_log()?;
        let batches = self.asker.batches(&mut self.queue, self.settings.cap())?;
        let mut tally = server
            .ask(&self.asker, batches, self.settings.concurrency, bar, |readings| anyhow::Ok(log.add(readings)?))?;
        tally.capped = self.queue.texts() as u64 - estimate.products;
        Ok(tally)
    }

    pub(crate) fn outcome(&self, tally: &Tally) -> Enriched {
        let (read, left_to_words) = self.queue.read_and_left(|key| tally.read.contains(&key));
        let (input_tokens, output_tokens) = tally.tokens;
        Enriched {
            read,
            reused: self.queue.reused(),
            left_to_words,
            input_tokens,
            output_tokens,
            warning: tally.warning(),
        }
    }
}
