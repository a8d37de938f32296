//! A generation's own copy of its sentence model, so that a server needs nothing but the index.

use std::path::Path;
use std::sync::Arc;

use giftgenius_embeddings::Model;

use super::manifest::{Checksum, ModelStamp};
use crate::error::{IndexError, Result};
use crate::files::sync_folder;

const FOLDER: &str = "model";

pub(super) fn store(model: &Model, generation: &Path) -> Result<()> {
    model.copy_to(&generation.join(FOLDER))?.iter().try_for_each(|copy| Checksum::seal(copy).map(drop))?;
    sync_folder(&generation.join(FOLDER))
}

pub(crate) fn load(generation: &Path, stamp: &ModelStamp) -> Result<Arc<Model>> {
    let (folder, name) = (generation.join(FOLDER), &stamp.name);
    let model = Some(Model::load(&folder)?).filter(|model| model.checksum() == stamp.sha256).map(Arc::new);
    model.ok_or_else(|| {
        IndexError::damaged(&folder, format!("it is not the model {name} that the vectors were made with"))
    })
}
