//! Reads the table into one edit.

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;

use giftgenius_catalog::{Correction, GiftId, clip};
use giftgenius_feeds::{FeedError, Sheet, SheetReader};
use giftgenius_index::Edit;
use giftgenius_proto::v1;
use giftgenius_recommender::Recommender;
use giftgenius_recommender::limits::quoted;
use giftgenius_server::Service;
use giftgenius_server::staff::wire_correction;

use super::ACTIVE;
use super::cells::{NAMES, cells, set};
use super::export::NOW;

/// The id, the correction's own in the order of [`NAMES`], and the revision.
const COLUMNS: [&str; 9] = [
    "id|productid|giftid",
    "hide|hidden",
    "boost",
    "interests|interest|segments|segment",
    "ages|age",
    "gender",
    "kind",
    "restrictions|restriction",
    "revision",
];

/// What a table would change.
#[derive(Default)]
pub struct Changes {
    pub request: v1::CorrectGiftsRequest,
    pub rows: usize,
    pub warnings: Vec<String>,
}

struct Reader<'a> {
    shop: Recommender<'a>,
    edits: Vec<Arc<Edit>>,
    present: [bool; 9],
    /// Each product's line, and what it says.
    seen: HashMap<GiftId, (u64, Correction)>,
    /// Rows that their editor left alone, while someone else changed their products.
    outdated: usize,
    changes: Changes,
}

impl Reader<'_> {
    fn product(&self, cell: &str) -> Result<GiftId, String> {
        let unmarked = cell.strip_prefix('\'').filter(|rest| rest.trim_start_matches(' ').starts_with(ACTIVE));
        let known = |id: &str| {
            let own = Some(GiftId(id.to_owned())).filter(|id| self.shop.snapshot.correction(id).is_some());
            own.or_else(|| self.shop.product_id(id).ok())
        };
        unmarked.and_then(known).or_else(|| known(cell)).ok_or_else(|| match cell {
            "" => "id is missing; give the product's, or clear the row".to_owned(),
            _ => format!(
                "no product has the id {}; mend it, and keep the column as text so that long numbers stay whole",
                quoted(cell)
            ),
        })
    }

    /// What the cells make of a correction. Those that say what it says already are not read again.
    fn read(&self, earlier: &Correction, own: &[&str]) -> Result<Correction, String> {
        let (mut correction, written) = (earlier.clone(), cells(earlier));
        for place in (0..NAMES.len()).filter(|place| self.present[place + 1] && own[*place] != written[*place]) {
            set(&mut correction, place, own[place])?;
        }
        if correction == *earlier {
            Ok(correction)
        } else {
            self.shop.checked_correction(correction).map_err(|error| error.to_string())
        }
    }

    fn as_of(&self, id: &GiftId, revision: u64) -> Correction {
        let amendments = self.edits.get((revision as usize).wrapping_sub(1)).into_iter().flat_map(|edit| &edit.gifts);
        amendments.filter(|one| one.id == *id).find_map(|one| one.after.as_deref().cloned()).unwrap_or_default()
    }
}

impl SheetReader<9> for Reader<'_> {
    fn header(&mut self, present: [bool; 9], others: &[&str]) -> Result<(), String> {
        let unread =
            others.iter().filter(|name| !["title"].iter().chain(&NOW).any(|own| own.eq_ignore_ascii_case(name)));
        for name in unread {
            let lower = clip(name, 40).to_lowercase();
            if let Some(meant) =
                NAMES.iter().find(|own| strsim::damerau_levenshtein(own, &lower) <= 1 + usize::from(own.len() > 6))
            {
                return Err(format!("the column {} is misspelt or there twice; have one named {meant}", quoted(name)));
            }
            self.changes.warnings.push(format!("the column {} was not read", quoted(name)));
        }
        self.present = present;
        let has_own = present[1..=NAMES.len()].contains(&true);
        if present[0] && has_own {
            Ok(())
        } else {
            Err(format!("the table needs a header with id and any of {}", NAMES.join(", ")))
        }
    }

    fn row(&mut self, line: u64, [id, own @ .., revision]: [&str; 9]) -> Result<(), String> {
        let (id, snapshot) = (self.product(id)?, self.shop.snapshot);
        let (now, newest) =
            (snapshot.correction(&id).cloned().unwrap_or_default(), snapshot.corrections().gifts.revision(&id));
        let seen = if revision.is_empty() { Ok(newest) } else { revision.parse() };
        let seen =
            seen.map_err(|_| format!("revision is {}; leave it as it was exported, or clear it", quoted(revision)))?;
        let wanted = self.read(&now, &own)?;
        match self.seen.insert(id.clone(), (line, wanted.clone())) {
            Some((_, earlier)) if earlier == wanted => return Ok(()),
            Some((other, _)) => {
                return Err(format!("line {other} says something else of {}; keep one of the two", quoted(&id.0)));
            }
            None => self.changes.rows += 1,
        }
        if wanted != now && seen < newest {
            let exported = self.as_of(&id, seen);
            if self.read(&exported, &own)? != exported {
                return Err(format!(
                    "edit {newest} has changed {} since the export; export again, or clear the row's revision to overwrite it",
                    quoted(&id.0)
                ));
            }
            self.outdated += 1;
        } else if wanted != now {
            let correction = Some(wire_correction(&wanted));
            self.changes.request.gifts.push(v1::GiftCorrection { gift_id: id.0, correction, revision: Some(newest) });
        }
        Ok(())
    }
}

/// Reads and checks every row, and changes nothing. `name` is what messages and the history call the file.
pub fn import(service: &Service, file: File, name: &str, encoding: Option<&str>) -> Result<Changes, FeedError> {
    service.with_recommender(|shop| {
        let (seen, changes) = Default::default();
        let mut reader = Reader { shop, edits: service.index.edits(), present: [false; 9], seen, outdated: 0, changes };
        Sheet { columns: COLUMNS, encoding }.read(file, name, &mut reader)?;
        let Reader { mut changes, outdated, .. } = reader;
        if outdated > 0 {
            let fix = "clear a row's revision to overwrite that";
            changes.warnings.push(format!(
                "{outdated} rows are as they were exported, and their products keep the changes made since; {fix}"
            ));
        }
        changes.request.note = format!("Imported {}", clip(name, 150));
        Ok(changes)
    })
}
