//! Reads an export of past orders. What it says of buyers is hashed, used while the file is read, and dropped.

mod line;

use std::fs::File;

use foldhash::{HashMap, HashSet};
use giftgenius_catalog::clip;
use giftgenius_learning::{Day, Key, Order, day_of};
use jiff::Timestamp;
use serde::Serialize;

pub use self::line::Named;
use self::line::{COLUMNS, Layout, NEEDS, Status};
use crate::error::{Fault, FeedError};
use crate::sheet::{Sheet, SheetReader};
use crate::value::date;

/// One buyer's newest orders of one product count, and no more.
const ORDERS_OF_A_BUYER: u8 = 2;
const EXAMPLES: usize = 5;
const MAX_LINES: u64 = 20_000_000;

/// What became of a file's lines.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OrderTally {
    pub lines: u64,
    /// Those that count, and those that are cancelled, refunded or unpaid.
    pub orders: u64,
    pub void_orders: u64,
    /// Lines whose product the catalog lacks, and the first few of those products.
    pub unknown_lines: u64,
    pub unknown_products: Vec<String>,
    /// Lines that could not be read, and the first few causes.
    pub skipped_lines: u64,
    pub problems: Vec<String>,
}

impl OrderTally {
    fn skip(&mut self, line: u64, lines: u64, why: String) {
        self.skipped_lines += lines;
        self.problems.extend((self.problems.len() < EXAMPLES).then(|| format!("line {line}: {why}")));
    }
}

#[derive(Default)]
struct Draft {
    order: Order,
    status: Status,
    buyer: Option<Key>,
    /// The line of its first row, and how many rows it has.
    line: u64,
    rows: u64,
}

struct Reader<'a> {
    find: &'a mut dyn FnMut(Named) -> Option<Key>,
    layout: Layout,
    /// Which of day and month comes first is known only once all are seen.
    dates: HashMap<String, usize>,
    drafts: HashMap<(Key, usize), Draft>,
    /// Some exports leave the order and its date out of its further rows.
    last: Option<(Key, usize)>,
    tally: OrderTally,
}

impl Reader<'_> {
    fn order_of(&mut self, number: &str, date: &str) -> Option<(Key, usize)> {
        let (number, day) = ((!number.is_empty()).then(|| Key::of_order(number)), date::date_and_time(date).0);
        if day.is_empty() {
            return self.last.filter(|(last, _)| number.is_none_or(|number| number == *last));
        }
        let (next, known) = (self.dates.len(), self.dates.get(day).copied());
        let date = known.unwrap_or_else(|| *self.dates.entry(clip(day, 40).to_owned()).or_insert(next));
        number.map(|number| (number, date)).or(self.last.filter(|(_, last)| *last == date))
    }

    /// Each date's day or, if it has none, why.
    fn days(&self, today: Day) -> Result<Vec<Result<Day, String>>, String> {
        let shown: HashSet<_> = self.dates.keys().filter_map(|text| date::order_shown(text)).collect();
        let (order, mut dates) =
            (shown.iter().next().copied().filter(|_| shown.len() == 1), Vec::from_iter(&self.dates));
        dates.sort_unstable_by_key(|(_, place)| **place);
        let read = |(text, _): (&String, _)| {
            Ok(match date::day(text, order)?.map(day_of) {
                Some(day) if day > today + 1 => Err(format!("{text:?} is in the future")),
                Some(day @ 1..) => Ok(day),
                _ => Err(format!("{text:?} is not a date; write it as YYYY-MM-DD")),
            })
        };
        dates.into_iter().map(read).collect()
    }

    /// In the order of their days, each once.
    fn dated(&mut self, today: Day) -> Result<Vec<Draft>, String> {
        let (days, mut drafts) = (self.days(today)?, Vec::from_iter(std::mem::take(&mut self.drafts)));
        drafts.sort_unstable_by_key(|(_, draft)| draft.line);
        let mut dated = |((_, date), mut draft): ((Key, usize), Draft)| {
            let day = days[date].clone().map_err(|why| self.tally.skip(draft.line, draft.rows, why));
            draft.order.day = day.ok()?;
            Some(draft)
        };
        let mut drafts: Vec<Draft> = drafts.into_iter().filter_map(&mut dated).collect();
        drafts.sort_unstable_by_key(|draft| (draft.order.number, draft.order.day));
        // An order's rows may lie on both sides of midnight.
        drafts.dedup_by(|next, one| {
            let is_same = next.order.number == one.order.number && next.order.day - one.order.day <= 1;
            if is_same {
                one.status = one.status.max(next.status);
                one.order.lines.append(&mut next.order.lines);
            }
            is_same
        });
        drafts.sort_unstable_by_key(|draft| (draft.order.day, draft.order.number));
        Ok(drafts)
    }

    fn finish(mut self, now: Timestamp) -> Result<PastOrders, String> {
        let drafts = self.dated(day_of(now.to_zoned(jiff::tz::TimeZone::UTC).date()))?;
        if drafts.is_empty() {
            let cause = self.tally.problems.first().map(|problem| format!(" ({problem})")).unwrap_or_default();
            return Err(format!("it holds no orders{cause}; {NEEDS}"));
        }
        let (mut orders, mut bought) = (Vec::with_capacity(drafts.len()), HashMap::<(Key, Key), u8>::default());
        for Draft { mut order, status, buyer, .. } in drafts.into_iter().rev() {
            *if status == Status::Sold { &mut self.tally.orders } else { &mut self.tally.void_orders } += 1;
            order.add_up_lines();
            if let Some(buyer) = buyer.filter(|_| status == Status::Sold) {
                order.lines.retain(|(product, quantity)| {
                    let earlier = bought.entry((buyer, *product)).or_default();
                    *earlier = earlier.saturating_add(u8::from(*quantity > 0));
                    *quantity <= 0 || *earlier <= ORDERS_OF_A_BUYER
                });
            }
            match status {
                // A file says nothing of when it was so. Any webhook overrules its sales, and no file revives these.
                Status::Void => {
                    orders.push(Order { is_void: true, as_of: now.as_second(), lines: Vec::new(), ..order })
                }
                Status::Sold if !order.lines.is_empty() => orders.push(order),
                Status::Sold | Status::Unpaid => {}
            }
        }
        Ok(PastOrders { orders, tally: self.tally })
    }
}

impl SheetReader<{ COLUMNS.len() }> for Reader<'_> {
    fn header(&mut self, present: [bool; COLUMNS.len()], _: &[&str]) -> Result<(), String> {
        Layout::of(present).map(|layout| self.layout = layout)
    }

    fn row(&mut self, line: u64, cells: [&str; COLUMNS.len()]) -> Result<(), String> {
        self.tally.lines += 1;
        if self.tally.lines > MAX_LINES {
            return Err(format!("it has over {MAX_LINES} lines; export the last two years, in several files"));
        }
        let row = self.layout.read(cells);
        self.last = self.order_of(row.number, row.date);
        let (key, products) = match (self.last, row.products) {
            (Some(key), Ok(products)) => (key, products),
            (_, products) => {
                self.tally.skip(line, 1, products.err().unwrap_or_else(|| "it has no order or no date".to_owned()));
                return Ok(());
            }
        };
        let draft = self.drafts.entry(key).or_insert_with(|| Draft { line, ..Draft::default() });
        (draft.order.number, draft.status, draft.rows) = (key.0, draft.status.max(row.status), draft.rows + 1);
        draft.buyer = draft.buyer.or(row.buyer.as_deref().map(Key::of));
        let platform_id = (!row.platform_id.is_empty()).then(|| Key::of_order(row.platform_id));
        draft.order.platform_id = draft.order.platform_id.or(platform_id);
        for (named, quantity) in products {
            let Some(product) = (self.find)(named) else {
                let name = named.codes.into_iter().rfind(|code| !code.is_empty()).unwrap_or(named.name);
                let (name, examples) = (clip(name, 60), &mut self.tally.unknown_products);
                let is_new = examples.len() < EXAMPLES && examples.iter().all(|known| known != name);
                examples.extend(is_new.then(|| name.to_owned()));
                self.tally.unknown_lines += 1;
                continue;
            };
            draft.order.lines.push((product, quantity));
        }
        Ok(())
    }
}

#[derive(Debug)]
pub struct PastOrders {
    pub orders: Vec<Order>,
    pub tally: OrderTally,
}

impl PastOrders {
    /// `name` is what messages call the file, and `find` gives the catalog's product for what a line names.
    pub fn read(
        file: File,
        name: &str,
        encoding: Option<&str>,
        find: &mut dyn FnMut(Named) -> Option<Key>,
    ) -> Result<Self, FeedError> {
        let (layout, dates, drafts, last, tally) = Default::default();
        let mut reader = Reader { find, layout, dates, drafts, last, tally };
        Sheet { columns: COLUMNS, encoding }.read(file, name, &mut reader)?;
        reader.finish(Timestamp::now()).map_err(|why| Fault::new(why).in_file(name))
    }
}
