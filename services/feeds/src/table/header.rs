//! A table's header, in which a platform finds its columns, and what it makes of them.

use csv::StringRecord;
use giftgenius_catalog::{Currency, Language, clip};

use super::columns::set_cell;
use super::names::Meaning;
use crate::error::Fault;
use crate::options::FeedOptions;
use crate::row::{Field, Row};
use crate::value::squash;

/// Turns one line's cells into rows: any for the product first, and then any for a variant.
pub(crate) type Layout = Box<dyn FnMut(u64, &StringRecord) -> Vec<Row>>;

/// `None` for another platform's header, and a fault for one of its own that cannot be read rightly.
pub(crate) type Recognised = Option<Result<Layout, Fault>>;

pub(crate) fn layout(rows: impl FnMut(u64, &StringRecord) -> Vec<Row> + 'static) -> Recognised {
    Some(Ok(Box::new(rows)))
}

pub(crate) struct Platform {
    pub(crate) name: &'static str,
    pub(crate) recognise: fn(&Header) -> Recognised,
    /// What to do about rows that are `uncounted`.
    pub(crate) stock_advice: &'static str,
    /// It only adds to another feed, for which `--map` is meant.
    pub(crate) only_amends: bool,
}

impl Platform {
    pub(crate) const fn new(name: &'static str, recognise: fn(&Header) -> Recognised) -> Self {
        Self { name, recognise, stock_advice: "", only_amends: false }
    }
}

#[derive(Clone)]
pub(crate) struct Header {
    /// As they are written, and squashed. Both are blank for a column that is to be ignored.
    pub(crate) written: Vec<String>,
    names: Vec<String>,
    mapped: Vec<Field>,
    /// The one that the shop has named.
    pub(crate) currency: Option<Currency>,
}

impl Header {
    pub(crate) fn new(cells: &StringRecord, options: &FeedOptions) -> Self {
        let is_ignored = |name: &str| options.columns.iter().any(|map| map.field.is_none() && map.names(name));
        let names = cells.iter().map(|name| clip(name.trim(), 200));
        let written: Vec<String> = names.map(|name| if is_ignored(name) { "" } else { name }.to_owned()).collect();
        let names = written.iter().map(|name| squash(name.trim_start_matches("g:"))).collect();
        let mapped = options.columns.iter().filter_map(|map| map.field).collect();
        Self { written, names, mapped, currency: options.currency }
    }

    /// The same without what follows a name in brackets, as in `Active (0/1)`.
    pub(crate) fn without_hints(&self) -> Self {
        let bare = |name: &String| squash(name.split(['(', '[']).next().unwrap_or_default());
        Self { names: self.written.iter().map(bare).collect(), ..self.clone() }
    }

    /// Whether `--map` names a column for this field, which then replaces what the platform reads.
    pub(crate) fn maps(&self, field: Field) -> bool {
        self.mapped.contains(&field)
    }

    /// The first of some squashed names, separated by `|`, that the header has.
    pub(crate) fn column(&self, names: &str) -> Column {
        let mut names = names.split('|').filter(|name| !name.is_empty());
        Column(names.find_map(|name| self.names.iter().position(|own| own == name)))
    }

    /// Those whose squashed names pass a test, in order.
    pub(crate) fn columns(&self, test: impl Fn(&str) -> bool) -> Vec<Column> {
        (0..self.names.len()).filter(|place| test(&self.names[*place])).map(|place| Column(Some(place))).collect()
    }

    /// Squashed.
    pub(crate) fn name(&self, column: Column) -> &str {
        column.0.map_or("", |place| &self.names[place])
    }

    pub(crate) fn has(&self, names: &str) -> bool {
        self.column(names).exists()
    }

    pub(crate) fn has_all(&self, names: &[&str]) -> bool {
        names.iter().all(|names| self.has(names))
    }

    /// Pairs of columns whose names hold a number in place of `#`, for as long as there are such values.
    pub(crate) fn numbered(&self, names: &str, values: &str) -> Vec<(Column, Column)> {
        let column = |names: &str, number: u32| self.column(&names.replace('#', &number.to_string()));
        let pairs = (1..).map(|number| (column(names, number), column(values, number)));
        pairs.take_while(|(_, value)| value.exists()).collect()
    }

    pub(crate) fn fields(&self, fields: &[(Field, &str)]) -> Fields {
        Fields(Vec::new()).with(self, None, fields)
    }

    /// Gives columns the first of their names, unless a name that the header has stands somewhere else.
    pub(crate) fn name_places(&mut self, places: &[(usize, &str)]) {
        let fits = places
            .iter()
            .all(|&(place, names)| place < self.names.len() && self.column(names).0.is_none_or(|own| own == place));
        if fits {
            for &(place, names) in places {
                self.names[place] = names.split('|').next().unwrap_or_default().to_owned();
            }
        }
    }
}

/// A column that may be missing, in which case its cells are blank.
#[derive(Clone, Copy, Default)]
pub(crate) struct Column(pub(crate) Option<usize>);

impl Column {
    pub(crate) fn of(self, cells: &StringRecord) -> &str {
        self.0.and_then(|column| cells.get(column)).unwrap_or_default().trim()
    }

    pub(crate) fn exists(self) -> bool {
        self.0.is_some()
    }
}

/// The first of some cells that is not blank.
pub(crate) fn first_given<'a>(cells: &[&'a str]) -> &'a str {
    cells.iter().copied().find(|cell| !cell.is_empty()).unwrap_or_default()
}

/// Columns whose cells are a field's values as they stand.
pub(crate) struct Fields(Vec<(Column, Meaning)>);

impl Fields {
    pub(crate) fn with(mut self, header: &Header, language: Option<Language>, fields: &[(Field, &str)]) -> Self {
        let meaning = |field| Meaning { field, language, currency: None, rank: 0 };
        let found = fields.iter().map(|(field, names)| (header.column(names), meaning(*field)));
        self.0.extend(found.filter(|(column, _)| column.exists()));
        self
    }

    pub(crate) fn fill(&self, mut row: Row, cells: &StringRecord) -> Row {
        self.0.iter().for_each(|(column, meaning)| set_cell(&mut row, *meaning, column.of(cells)));
        row
    }
}
