//! The ways in which a writer makes another generation current.

use std::fs;
use std::sync::Arc;

use giftgenius_catalog::{Language, Progress, Rates};
use giftgenius_embeddings::Model;

use super::build::Build;
use super::manifest::{ModelStamp, Recipe};
use super::model;
use super::opened::{Care, Generation};
use super::readings::{ReadingLog, Readings, pending_file};
use crate::directory::Writer;
use crate::error::{IndexError, Result};

impl Writer {
    pub fn begin(&self, recipe: Recipe) -> Result<Build<'_>> {
        Build::new(self, Recipe { model: None, ..recipe }, None)
    }

    /// Begins a generation that also holds a model, and the vectors of the products in the languages that it reads.
    pub fn begin_with_model(
        &self,
        recipe: Recipe,
        model: Model,
        name: &str,
        languages: &[Language],
    ) -> Result<Build<'_>> {
        let (sha256, dimensions) = (model.checksum().to_owned(), model.dimensions());
        let stamp = ModelStamp { name: name.to_owned(), sha256, dimensions, languages: languages.to_vec() };
        Build::new(self, Recipe { model: Some(stamp), ..recipe }, Some(Arc::new(model)))
    }

    pub fn reading_log(&self) -> Result<ReadingLog> {
        ReadingLog::open(&self.directory)
    }

    /// Publishes the current catalog again with other rates. `None` if they have not changed.
    pub fn change_rates(&self, rates: Rates, progress: &dyn Progress) -> Result<Option<u64>> {
        let (folder, manifest) = self.directory.served()?;
        if manifest.recipe.rates == rates {
            return Ok(None);
        }
        self.republish(Some(rates), Readings::of_generation(&folder, manifest.readings)?, progress).map(Some)
    }

    /// Publishes the current catalog again with other readings.
    pub fn change_readings(&self, readings: Readings, progress: &dyn Progress) -> Result<u64> {
        self.republish(None, readings, progress)
    }

    /// The same with none, not even those that wait.
    pub fn discard_readings(&self, progress: &dyn Progress) -> Result<u64> {
        let number = self.change_readings(Readings::default(), progress)?;
        let _ = fs::remove_file(pending_file(&self.directory));
        Ok(number)
    }

    fn republish(&self, rates: Option<Rates>, readings: Readings, progress: &dyn Progress) -> Result<u64> {
        let (folder, manifest) = self.directory.served()?;
        let model = manifest.recipe.model.as_ref().map(|stamp| model::load(&folder, stamp)).transpose()?;
        // What was last read stays known after a rollback, or the next refresh would publish it again.
        let memory = self.directory.manifests().next().map(|newest| newest.recipe.memory).unwrap_or_default();
        let rates = rates.unwrap_or_else(|| manifest.recipe.rates.clone());
        let mut build = Build::new(self, Recipe { rates, memory, ..manifest.recipe.clone() }, model)?;
        build.add_stored(&folder, &manifest)?;
        build.finish(manifest.forced != Some(false), readings, progress)
    }

    /// Makes a kept generation current: `number`, or else the one before the current.
    pub fn roll_back(&self, number: Option<u64>) -> Result<u64> {
        let kept = self.directory.generations()?;
        let number = match number {
            Some(number) if kept.contains(&number) => number,
            Some(number) => return Err(IndexError::NoGeneration(format!("there is no generation {number}"))),
            None => {
                let current = self.directory.current()?.unwrap_or_default();
                let earlier = kept.into_iter().rfind(|number| *number < current);
                earlier.ok_or_else(|| IndexError::NoGeneration("there is no earlier generation".into()))?
            }
        };
        Generation::open(&self.directory, number, Care::Repair)?;
        self.point_to(Some(number)).map(|()| number)
    }
}
