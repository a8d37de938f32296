//! One import: from a shop's exports, and what the last run left, to a generation.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow};
use giftgenius_catalog::{Currency, Gift, Language, Progress, Rates};
use giftgenius_feeds::{Import, KeptDownloads, Report, display_name};
use giftgenius_index::{Corrections, Ids, IndexDirectory, Readings, Recipe, Writer};
use giftgenius_orders::Checkout;
use giftgenius_taxonomy::{LanguageSample, ShopProfile, Taxonomy};
use jiff::Timestamp;

use super::enrichment::Enrichment;
use super::flags::Flags;
use super::location::Site;
use super::memory::Memory;
use super::outcome::{Named, Outcome, Sample};
use crate::config::Config;
use crate::terminal::Bar;

pub(crate) struct Job<'a> {
    pub(crate) feeds: &'a [String],
    pub(crate) flags: &'a Flags,
    pub(crate) config: &'a Config,
    pub(crate) as_of: Option<Timestamp>,
    pub(crate) force: bool,
    /// Takes over nothing of the last run's settings and flags.
    pub(crate) forget: bool,
}

/// Feeds that have been read, with the settings that hold for them.
struct Read {
    import: Import,
    config: Config,
    /// All the feeds' flags together.
    flags: Flags,
    recipe: Recipe,
    /// What was taken over from the last run.
    kept: Vec<String>,
    /// The last run read the same, in the same way.
    is_unchanged: bool,
}

impl Job<'_> {
    fn read(
        &self,
        directory: Option<&IndexDirectory>,
        is_locked: bool,
        scratch: &Path,
        bar: &dyn Progress,
    ) -> Result<Read> {
        let (mut memory, last) =
            (directory.map(Memory::of).unwrap_or_default(), directory.and_then(|own| own.manifests().next()));
        if self.forget {
            memory.forget_choices();
        }
        // A file of settings that is named is complete in itself.
        let inherited = last.as_ref().map(|last| &last.recipe).filter(|_| !self.config.origin.has_file && !self.forget);
        let (config, mut kept) = match inherited {
            Some(_) => self.config.completed_by(&memory.settings)?,
            None => (self.config.clone(), Vec::new()),
        };
        let mut shop_taxonomy = config.shop_taxonomy()?;
        Taxonomy::load(shop_taxonomy.as_ref())?;
        if let Some(earlier) = inherited.and_then(|last| last.shop_taxonomy.clone()).filter(|_| shop_taxonomy.is_none())
        {
            kept.push("catalog.taxonomy".to_owned());
            shop_taxonomy = Some(earlier);
        }
        let completed =
            |feed: &String| memory.flags_of(feed).map_or(self.flags.clone(), |old| self.flags.completed_by(old));
        let each_feeds: Vec<Flags> = self.feeds.iter().map(completed).collect();
        for (feed, flags) in self.feeds.iter().zip(&each_feeds) {
            let flags = flags.typed().into_iter().filter(|flag| !self.flags.typed().contains(flag));
            kept.extend(flags.map(|flag| format!("{flag} for {}", display_name(feed))));
        }
        let downloads = directory.map(|own| KeptDownloads(own.root().join("downloads"))).filter(|_| is_locked);
        downloads.iter().for_each(|downloads| downloads.keep_only(self.feeds));
        let options = self
            .feeds
            .iter()
            .zip(&each_feeds)
            .map(|(feed, flags)| Ok((feed.clone(), flags.options(&config, downloads.as_ref())?)));
        let import = Import::read(&options.collect::<Result<Vec<_>>>()?, scratch, bar).map_err(|error| {
            match kept.is_empty() {
                true => anyhow!(error),
                false => anyhow!("{error}\nKept from the last run, unless you add --forget: {}", kept.join(", ")),
            }
        })?;
        let current = directory.and_then(IndexDirectory::current_manifest).map(|manifest| manifest.recipe.rates);
        let currency = config.currency.catalog.or(current.as_ref().map(Rates::catalog)).or(import.main_currency());
        let currency = currency.unwrap_or(Currency::USD);
        // A file of rates is not read again without being named, so its rates are kept as they were.
        let names_rates = self.config.currency.rates.is_some() || !self.config.currency.per_unit.is_empty();
        let rates = match current.filter(|rates| inherited.is_some() && !names_rates && rates.catalog() == currency) {
            Some(rates) if rates.date().is_some() => {
                kept.push("the exchange rates".to_owned());
                rates
            }
            _ => config.rate_sources().load(currency)?,
        };
        let is_unchanged = memory.has_read(import.sources()) && memory.settings == config.kept();
        let feeds = self
            .feeds
            .iter()
            .zip(&each_feeds)
            .zip(import.sources())
            .map(|((feed, flags), source)| (feed, flags, *source));
        let feed_times = memory.note(&feeds.collect::<Vec<_>>(), self.as_of);
        memory.settings = config.kept();
        let as_of = feed_times.iter().copied().min().unwrap_or_else(Timestamp::now);
        let (feeds, hide, memory) = (import.feed_names(), config.catalog.hide.clone(), serde_json::to_value(memory)?);
        let recipe = Recipe { feeds, feed_times, hide, memory, shop_taxonomy, ..Recipe::new(as_of, rates) };
        let flags = each_feeds.iter().fold(Flags::default(), |all, one| all.completed_by(one));
        Ok(Read { import, config, flags, recipe, kept, is_unchanged })
    }

    pub(crate) fn publish(&self, site: &Site) -> Result<Outcome> {
        let writer = site.directory.lock()?;
        self.build(site, &writer, self.read(Some(&site.directory), true, writer.scratch(), &Bar::new())?)
    }

    /// `None` if the feeds are as the last run found them, so that a schedule does not undo a rollback.
    pub(crate) fn publish_if_changed(&self, site: &Site) -> Result<Option<Outcome>> {
        let writer = site.directory.lock()?;
        let read = self.read(Some(&site.directory), true, writer.scratch(), &Bar::new())?;
        (!read.is_unchanged).then(|| self.build(site, &writer, read)).transpose()
    }

    /// `None` for a shop that has nothing to do with a language model.
    fn enrichment(
        &self,
        directory: Option<&IndexDirectory>,
        recipe: &Recipe,
        scratch: &Path,
    ) -> Result<Option<Enrichment>> {
        let known = directory.map(Readings::inherited).transpose()?.unwrap_or_default();
        let is_used = self.config.enrich.is_some() || !known.is_empty();
        let new = || {
            Enrichment::new(
                self.config.enrich_settings()?,
                known,
                directory.map(Corrections::read).transpose()?.unwrap_or_default(),
                Taxonomy::load_stored(recipe.shop_taxonomy.as_ref())?,
                scratch,
            )
        };
        is_used.then(new).transpose()
    }

    fn build(&self, site: &Site, writer: &Writer, read: Read) -> Result<Outcome> {
        let (bar, recipe) = (Bar::new(), read.recipe.clone());
        let mut build = match (read.flags.model(&read.config, &bar)?, read.config.semantic.languages.as_slice()) {
            (None, _) => writer.begin(recipe)?,
            (Some((model, name)), []) => writer.begin_with_model(recipe, model, name, &[Language::EN])?,
            (Some((model, name)), languages) => writer.begin_with_model(recipe, model, name, languages)?,
        };
        let (directory, recipe) = (&site.directory, read.recipe.clone());
        let mut enrichment = self.enrichment(Some(directory), &recipe, writer.scratch())?;
        let mut outcome = read.import(Some(directory), &bar, |gifts| {
            enrichment.iter_mut().try_for_each(|own| own.offer(&gifts))?;
            Ok(build.add(gifts)?)
        })?;
        // Nothing is spent on a feed that will be refused.
        if let Some(error) = (!self.force).then(|| directory.check_size(build.products()).err()).flatten() {
            return Err(anyhow!("{}: {error}{}", recipe.feeds.join(", "), outcome.causes_text()));
        }
        if let Some(mut enrichment) = enrichment {
            if enrichment.settings.server.is_some() {
                // The journal is a server's business, and its faults must not stop a reindex.
                enrichment.offer(&site.upserted(&recipe).unwrap_or_default())?;
            }
            let tally = enrichment.ask(writer, &bar)?;
            let enriched = enrichment.outcome(&tally);
            outcome.report.warnings.extend(enriched.warning.clone());
            outcome.enrich = Some(enriched);
        }
        outcome.generation = Some(build.publish(self.force, &bar)?);
        Ok(outcome)
    }

    pub(crate) fn rehearse(&self, directory: Option<&IndexDirectory>) -> Result<Outcome> {
        let (scratch, bar) = (tempfile::tempdir()?, Bar::new());
        let read = self.read(directory, false, scratch.path(), &bar)?;
        let taxonomy = Taxonomy::load_stored(read.recipe.shop_taxonomy.as_ref())?;
        let (mut sample, mut seen, mut step) = (Vec::new(), 0, 1);
        let mut enrichment = self.enrichment(directory, &read.recipe, scratch.path())?;
        let (earlier, mut ids, mut first_added) =
            (directory.and_then(IndexDirectory::current_ids), Ids::default(), Vec::new());
        let mut outcome = read.import(directory, &bar, |gifts| {
            enrichment.iter_mut().try_for_each(|own| own.offer(&gifts))?;
            gifts.iter().for_each(|gift| ids.add(&gift.id));
            Named::add(
                &mut first_added,
                gifts.iter().filter(|gift| earlier.as_ref().is_some_and(|own| !own.has(&gift.id))),
            );
            for gift in gifts {
                sample.extend((seen % step == 0).then_some(gift));
                seen += 1;
                if ShopProfile::sample_step(sample.len()) > 1 {
                    (sample, step) = (sample.drain(..).step_by(2).collect(), step * 2);
                }
            }
            Ok(())
        })?;
        outcome.would_send = enrichment.as_mut().map(Enrichment::estimate).transpose()?.flatten();
        outcome.samples = Sample::of(&sample, taxonomy);
        let refusal = directory.filter(|_| !self.force).and_then(|own| own.check_size(outcome.report.indexed).err());
        (outcome.first_added, outcome.needs_force) = (first_added, refusal.is_some());
        // A damaged catalog names nothing, and must not stand in the way of the feed that mends it.
        let _ = directory.filter(|_| outcome.removed > Some(0)).map(|own| {
            own.each_gift(|gifts| {
                Named::add(&mut outcome.first_removed, gifts.iter().filter(|gift| !ids.has(&gift.id)));
                Ok(())
            })
        });
        outcome.report.warnings.extend(refusal.map(|error| error.to_string()));
        Ok(outcome)
    }
}

fn cart_warning(report: &Report, config: &Config) -> Option<String> {
    let without_cart = match config.orders.as_ref()?.checkout {
        Checkout::ProductPage => report.indexed,
        _ => report.without_cart_id,
    };
    (without_cart > 0).then(|| {
        format!(
            "orders for {without_cart} products will link to the product's page and not to a filled cart; that needs \
             orders.checkout = \"shopify\" or \"woocommerce\", and the platform's numeric variant ids in the feed"
        )
    })
}

fn language_warning(name: &str) -> String {
    format!(
        "the catalog seems to be in {name}, which GiftGenius cannot read: few gifts will be found, and a minor is offered \
         only what states its ages or is plainly a child's; set up [enrich] to have a language model read it"
    )
}

impl Read {
    /// Passes the gifts to `take`, and reports on them.
    fn import(
        self,
        directory: Option<&IndexDirectory>,
        bar: &dyn Progress,
        mut take: impl FnMut(Vec<Gift>) -> Result<()>,
    ) -> Result<Outcome> {
        let taxonomy = Taxonomy::load_stored(self.recipe.shop_taxonomy.as_ref())?;
        let (mut ids, mut idle_pins) = (Ids::default(), taxonomy.pinned_ids().collect::<BTreeSet<_>>());
        let mut sample = LanguageSample::default();
        let mut report = self.import.gifts(&self.config.curation()?, &self.recipe.rates, bar, |gifts| {
            for gift in &gifts {
                ids.add(&gift.id);
                sample.add(gift);
                idle_pins.remove(gift.id.0.as_str());
            }
            take(gifts)
        })?;
        let idle =
            |id| format!("catalog.taxonomy pins {id:?}, which is no product's id in the feed; check its spelling");
        report.warnings.extend(idle_pins.into_iter().map(idle).chain(cart_warning(&report, &self.config)));
        let lacking = sample.lacking_language(&taxonomy).filter(|_| self.config.enrich.is_none());
        report.warnings.extend(lacking.map(language_warning));
        let changes = directory.and_then(IndexDirectory::current_ids).map(|earlier| ids.changes_from(&earlier));
        Ok(Outcome::new(report, &self.recipe, changes, self.kept))
    }
}
