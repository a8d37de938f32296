//! Builds one gift from the rows that share its id, and says what is wrong with them.

use foldhash::HashSet;

use super::describe::Description;
use super::spool::Spooled;
use super::survey::Survey;
use super::variant::{Flaw, VariantReader};
use crate::feed::row::{Field, Role, Row};
use crate::value::{clip, is_any, squash, words};
use crate::{Cause, Curation, FeedSummary, Gift, Problem, Rates, VariantId, web_link};

pub(crate) struct Builder<'a> {
    pub(crate) surveys: &'a [Survey],
    pub(crate) feeds: &'a [FeedSummary],
    pub(crate) curation: &'a Curation,
    pub(crate) rates: &'a Rates,
}

/// What became of the rows with one id.
#[derive(Default)]
pub(crate) struct Built {
    /// With the feed that it came from.
    pub(crate) gift: Option<(usize, Gift)>,
    pub(crate) products: u64,
    pub(crate) variants: u64,
    pub(crate) problems: Vec<Problem>,
}

fn is_published(row: &Row) -> bool {
    const HIDDEN: &str = "draft|archived|unlisted|unpublished|notpublished|hidden|private|inactive|disabled|staging|deleted|trash|\
        pending|expired|чернетка|прихований|приховано|видалений|архів|черновик|скрыт|удален|архив|qaralama|gizli";
    row.all(Field::Published).all(|text| words::yes_or_no(text) != Some(false) && !is_any(&squash(text), HIDDEN))
}

/// Whether a variant's title is its product's, perhaps with options added, as in `Tee - Red`.
fn is_named_after(variant: &str, product: &str) -> bool {
    variant.strip_prefix(product).is_some_and(|rest| rest.is_empty() || rest.starts_with(" - "))
}

/// Splits rows with one id into the products that claim it. A row with no group is a product of its own, unless it
/// only heads the variants that name it.
fn claimants(rows: Vec<Spooled>) -> Vec<Vec<Spooled>> {
    let in_family = |row: &Row| row.role != Role::Offer || row.get(Field::GroupId).is_some();
    let family = rows
        .iter()
        .find(|it| in_family(&it.row))
        .map(|it| (it.feed, it.row.texts.first().map(|text| text.title.clone())));
    let mut claimants: Vec<Vec<Spooled>> = Vec::new();
    let mut families: Vec<(usize, usize)> = Vec::new();
    for mut spooled in rows {
        let row = &mut spooled.row;
        let mut joins = in_family(row);
        if let Some((_, title)) = family.as_ref().filter(|(feed, _)| !joins && *feed == spooled.feed) {
            if row.get(Field::Price).is_none() {
                row.role = Role::Product { aliases: Vec::new() };
            }
            joins = row.role != Role::Offer
                || title.as_ref().is_none_or(|title| row.texts.iter().any(|own| is_named_after(title, &own.title)));
        }
        match families.iter().find(|(feed, _)| joins && *feed == spooled.feed) {
            Some((_, place)) => claimants[*place].push(spooled),
            None => {
                families.extend(joins.then_some((spooled.feed, claimants.len())));
                claimants.push(vec![spooled]);
            }
        }
    }
    claimants
}

impl Builder<'_> {
    pub(crate) fn build(&self, rows: Vec<Spooled>) -> Built {
        let mut built = Built::default();
        let mut kept_at = String::new();
        for mut rows in claimants(rows) {
            // What a product's own row says comes before what its variants say.
            rows.sort_by_key(|spooled| spooled.row.role == Role::Offer);
            built.products += 1;
            built.variants +=
                rows.iter().filter(|spooled| !matches!(spooled.row.role, Role::Product { .. })).count() as u64;
            let (feed, first) = (rows[0].feed, &rows[0].row);
            let file = &self.feeds[feed].file;
            let problem = |line, id: &str, (cause, message): Flaw| Problem {
                file: file.clone(),
                line,
                id: clip(id, 300).into(),
                cause,
                message,
            };
            let mut problems = Vec::new();
            let gift = self.gift(&rows, &mut |row, flaw| problems.push(problem(row.line, row.id(), flaw)));
            match gift {
                Ok(Some(_)) if built.gift.is_some() => {
                    let flaw = (Cause::DuplicateId, format!("the id was already used {kept_at}"));
                    problems = vec![problem(first.line, first.product_id(), flaw)];
                }
                Ok(Some(gift)) => {
                    kept_at = format!("on line {} of {file}", first.line);
                    built.gift = Some((feed, gift));
                }
                Ok(None) => {}
                Err(flaw) => problems = vec![problem(first.line, first.product_id(), flaw)],
            }
            built.problems.append(&mut problems);
        }
        built
    }

    /// `Err` is a flaw of the whole product. `None` means that every variant had one, passed to `note`.
    fn gift(&self, rows: &[Spooled], note: &mut dyn FnMut(&Row, Flaw)) -> Result<Option<Gift>, Flaw> {
        let (survey, first) = (&self.surveys[rows[0].feed], &rows[0].row);
        let id = first.product_id();
        let (heads, offers) = rows.split_at(rows.partition_point(|spooled| spooled.row.role != Role::Offer));
        if let Role::Malformed(why) = &first.role {
            return Err((Cause::MalformedRow, why.clone()));
        } else if id.is_empty() || rows.iter().any(|spooled| id.len().max(spooled.row.id().len()) > Gift::MAX_ID_BYTES)
        {
            return Err((Cause::MissingId, format!("the id is blank, or longer than {} bytes", Gift::MAX_ID_BYTES)));
        } else if !heads.iter().all(|head| is_published(&head.row)) || !rows.iter().any(|it| is_published(&it.row)) {
            return Err((Cause::Unpublished, "the product is not published".into()));
        } else if offers.is_empty() {
            return Err((Cause::MissingPrice, "the product has no variant with a price".into()));
        }
        for short in rows.iter().filter(|spooled| spooled.row.short) {
            note(
                &short.row,
                (Cause::ShortRow, "the row has fewer cells than the header; the last ones were read as blank".into()),
            );
        }
        let mut gift = Description::new(id, heads, offers).read(note)?;
        let mut seen = HashSet::default();
        for Spooled { row, repeats_variant, .. } in offers {
            let reader = VariantReader { row, survey, rates: self.rates, timezone: &self.curation.timezone };
            let variant = match is_published(row) {
                true => reader.read(|flaw| note(row, flaw)),
                false => Err((Cause::Unpublished, "the variant is not published".into())),
            };
            match variant {
                Ok(mut variant) => {
                    if variant.id.0.is_empty() {
                        variant.id = VariantId(format!("{id}:{}", variant.option_values()));
                    }
                    variant.url = row.get(Field::Url).and_then(web_link).filter(|own| gift.url.as_ref() != Some(own));
                    if *repeats_variant || !seen.insert(variant.id.clone()) {
                        note(row, (Cause::DuplicateId, "an earlier variant has this id".into()));
                    } else {
                        gift.variants.push(variant);
                    }
                }
                Err(flaw) => note(row, flaw),
            }
        }
        if let Some(entry) = self.curation.hides(&gift) {
            return Err((Cause::Hidden, format!("catalog.hide lists {entry:?}")));
        }
        self.curation.apply(&mut gift);
        if gift.url.is_none() {
            gift.url = self.curation.platform_link(survey.format, survey.origin.as_deref(), &gift);
        }
        Ok(Some(gift).filter(|gift| !gift.variants.is_empty()))
    }
}
