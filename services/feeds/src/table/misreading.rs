//! Notices that a table is some platform's export, which read as a plain one would give a wrong catalog.

use csv::StringRecord;
use giftgenius_catalog::clip;

use super::columns::Columns;
use crate::error::Fault;
use crate::row::{Field, Row};
use crate::value::words::{self, Availability};
use crate::value::{holds, is_any, price, squash};

const PRODUCT_TYPES: &str =
    "product|item|simple|parent|master|main|standalone|grouped|bundle|virtual|downloadable|image|media|rule";
const VARIANT_TYPES: &str = "variant|variants|variation|child|sku|option|combination|configurable|variable";
const OPTION_WORDS: &str = "option|variant|variation|attribute|size|colo|розмір|колір|размер|цвет";
const STOCK_WORDS: &str = "stock|qty|quantit|inventory|availab|onhand|bestand|lager|verfügbar|disponib|existencia|cantidad|menge|\
    ilość|magazyn|dostępn|voorraad|наявн|залиш|кільк|налич|остат|количеств";
/// With one of these too, a column is about packs, limits, sales or alerts.
const NOT_STOCK_WORDS: &str = "min|max|low|alert|reorder|sold|pack|per|box|case|order|increment|step|date|track|manage|\
    pending|incoming|threshold|keeping|piece|мін|мин|упак";
const SHOWN_WORDS: &str = "visib|publish|activ|enabled|online|listed|forsale|sellable|show|display|sichtbar|aktiv|actif|aktywn|\
    widoczn|показ|активн|видим";
const NOT_SHOWN_WORDS: &str =
    "price|date|tax|review|home|menu|badge|interactiv|activit|shower|only|exclusive|size|type|ship|pickup";
const HIDING_WORDS: &str = "hidden|hide|archiv|inactive|invisible|notvisible|unpublished|прихов|скрыт";

/// What a column may turn out to be.
#[derive(Clone, Copy, PartialEq)]
enum Suspicion {
    RowTypes,
    /// By its name and values, or by its values alone.
    Counts,
    StockWords,
    Shown,
    Hiding,
    Statuses,
}

impl Suspicion {
    /// `None` for a value that such a column would not hold, and else whether ignoring it does harm.
    fn harms(self, cell: &str) -> Option<bool> {
        let (word, flag) = (squash(clip(cell, 40)), || words::yes_or_no(cell));
        let sold_out = || words::availability(cell).map(|state| state == Availability::SoldOut);
        let status = || match words::is_hidden_status(cell) {
            true => Some(true),
            false => is_any(&word, "active|published|visible|live|public|enabled").then_some(false),
        };
        match self {
            Self::RowTypes if is_any(&word, VARIANT_TYPES) => Some(true),
            Self::RowTypes => is_any(&word, PRODUCT_TYPES).then_some(false),
            Self::Counts => sold_out(),
            Self::StockWords if word == "unknown" || flag().is_some() => None,
            Self::StockWords => sold_out(),
            Self::Shown => flag().map(|shown| !shown).or_else(status),
            Self::Hiding => flag(),
            Self::Statuses => status(),
        }
    }

    fn fault(self, name: &str, line: u64, cell: &str) -> Fault {
        let (what, fix) = match self {
            Self::RowTypes => ("types of rows", "give variants a group_id and delete the other rows"),
            Self::Counts if price::count(cell).is_some() => ("the stock", "add --map \"stock=COLUMN\""),
            Self::Counts | Self::StockWords => ("the stock", "add --map \"in_stock=COLUMN\""),
            Self::Shown | Self::Statuses => ("visibility", "add --map \"published=COLUMN\""),
            Self::Hiding => ("visibility", "add --map \"hidden=COLUMN\""),
        };
        let (cell, fix) = (clip(cell, 40), fix.replace("COLUMN", name));
        Fault::at(
            line,
            format!(
                "the column {name:?} seems to hold {what}, such as {cell:?}, and is not understood, so the catalog \
                 would be wrong; {fix} or, if it means something else, add --map \"ignore={name}\""
            ),
        )
    }
}

struct Suspect {
    column: usize,
    suspicion: Suspicion,
    /// The first line and value that would be misread.
    harm: Option<(u64, String)>,
}

pub(crate) struct Misreading {
    suspects: Vec<Suspect>,
    option_columns: Vec<usize>,
    last_id: String,
    rows: u64,
    /// Rows with a price but no title or group, and those of them that look like variants of the row above.
    untitled: u64,
    continuing: u64,
    first_untitled: u64,
}

impl Misreading {
    pub(crate) fn new(names: &[String], columns: &Columns) -> Self {
        let lacks = |fields: &[Field]| fields.iter().all(|field| columns.column_of(*field).is_none());
        let (lacks_stock, lacks_state) = (lacks(&[Field::Stock, Field::InStock]), lacks(&[Field::Published]));
        let (mut suspects, mut option_columns) = (Vec::new(), Vec::new());
        for (column, name) in names.iter().map(|name| squash(name)).enumerate() {
            let (is_unread, is_category) =
                (columns.is_unread(column), columns.column_of(Field::Category) == Some(column));
            let suspicions = [
                (Suspicion::RowTypes, (is_unread || is_category) && lacks(&[Field::GroupId])),
                (
                    Suspicion::Counts,
                    is_unread && lacks_stock && holds(&name, STOCK_WORDS) && !holds(&name, NOT_STOCK_WORDS),
                ),
                (Suspicion::StockWords, is_unread && lacks_stock),
                (Suspicion::Hiding, is_unread && holds(&name, HIDING_WORDS) && !holds(&name, NOT_SHOWN_WORDS)),
                (
                    Suspicion::Shown,
                    is_unread
                        && lacks_state
                        && holds(&name, SHOWN_WORDS)
                        && !holds(&name, NOT_SHOWN_WORDS)
                        && !holds(&name, HIDING_WORDS),
                ),
                (Suspicion::Statuses, is_unread && lacks_state),
            ];
            let held = suspicions.into_iter().filter(|(_, holds)| *holds);
            suspects.extend(held.map(|(suspicion, _)| Suspect { column, suspicion, harm: None }));
            option_columns.extend((holds(&name, OPTION_WORDS) && !columns.is_ignored(column)).then_some(column));
        }
        let (last_id, rows, untitled, continuing, first_untitled) = Default::default();
        Self { suspects, option_columns, last_id, rows, untitled, continuing, first_untitled }
    }

    pub(crate) fn observe(&mut self, row: &Row, cells: &StringRecord) {
        let cell = |column: usize| cells.get(column).unwrap_or_default().trim();
        self.suspects.retain_mut(|Suspect { column, suspicion, harm }| {
            let harms = if cell(*column).is_empty() { Some(false) } else { suspicion.harms(cell(*column)) };
            if harms == Some(true) && harm.is_none() {
                *harm = Some((row.line, cell(*column).to_owned()));
            }
            harms.is_some()
        });
        self.rows += 1;
        if row.get(Field::Price).is_some()
            && row.get(Field::GroupId).is_none()
            && row.texts.iter().all(|text| text.title.is_empty())
        {
            let has_option = self.option_columns.iter().any(|column| !cell(*column).is_empty());
            self.first_untitled = if self.untitled == 0 { row.line } else { self.first_untitled };
            self.untitled += 1;
            self.continuing += u64::from(has_option || row.id() == self.last_id);
        }
        row.id().clone_into(&mut self.last_id);
    }

    /// A few untitled rows are slips, which the report lists.
    pub(crate) fn check(&self, names: &[String]) -> Result<(), Fault> {
        let mut harmful = self.suspects.iter().filter_map(|suspect| Some((suspect, suspect.harm.as_ref()?)));
        if let Some((Suspect { column, suspicion, .. }, (line, cell))) = harmful.next() {
            return Err(suspicion.fault(&names[*column], *line, cell));
        } else if self.continuing * 20 > self.rows || (self.untitled > 2 && self.untitled * 5 > self.rows) {
            return Err(Fault::at(
                self.first_untitled,
                format!(
                    "{} of {} rows have a price but no title, as the variants in some exports do, and would be lost; \
                     give a product's rows one group_id, name such a column with --map group_id=COLUMN, or add titles",
                    self.untitled, self.rows
                ),
            ));
        }
        Ok(())
    }
}
