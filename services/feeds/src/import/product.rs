//! Builds one gift from the rows that share its id, and says what is wrong with them.

use foldhash::HashSet;
use giftgenius_catalog::{Curation, Gift, Rates, VariantId, clip, web_link};

use super::describe::Description;
use super::spool::Spooled;
use super::survey::Survey;
use super::unmatched::Unmatched;
use super::variant::{Flaw, VariantReader};
use super::{family, links};
use crate::report::{Cause, FeedSummary, Problem};
use crate::row::{Field, Role, Row};
use crate::value::words::{is_published, yes_or_no};

pub(crate) struct Builder<'a> {
    pub(crate) surveys: &'a [Survey],
    pub(crate) feeds: &'a [FeedSummary],
    pub(crate) curation: &'a Curation,
    pub(crate) rates: &'a Rates,
    pub(crate) unmatched: &'a Unmatched<'a>,
}

/// What became of the rows with one id.
#[derive(Default)]
pub(crate) struct Built {
    /// With the feed that it came from.
    pub(crate) gift: Option<(usize, Gift)>,
    /// The other feeds that told of it.
    pub(crate) amended_by: Vec<usize>,
    /// No feed gives the stock of one of its variants, though the shop counts it.
    pub(crate) is_uncounted: bool,
    pub(crate) products: u64,
    pub(crate) variants: u64,
    pub(crate) problems: Vec<Problem>,
}

fn is_shown(row: &Row) -> bool {
    row.all(Field::Published).all(is_published) && row.all(Field::Hidden).all(|text| yes_or_no(text) != Some(true))
}

impl Builder<'_> {
    fn problem(&self, feed: usize, line: u64, id: &str, (cause, message): Flaw) -> Problem {
        Problem { file: self.feeds[feed].file.clone(), line, id: clip(id, 300).into(), cause, message }
    }

    pub(crate) fn build(&self, mut rows: Vec<Spooled>) -> Built {
        let (mut built, mut kept_at) = (Built::default(), String::new());
        let amendments: Vec<Spooled> = rows.extract_if(.., |it| it.row.role == Role::Amendment).collect();
        if !amendments.is_empty() {
            let unmatched = family::amend(&mut rows, &amendments);
            // Within one feed, the product that lacks the variant has a problem of its own.
            for Spooled { feed, row, .. } in unmatched.into_iter().filter(|it| it.row.get(Field::Stock).is_some()) {
                let flaw =
                    (Cause::OrphanVariant, "no other feed has this variant; name the products' export too".into());
                built.problems.push(self.problem(*feed, row.line, row.product_id(), flaw));
            }
            built.amended_by = amendments.iter().map(|it| it.feed).collect();
        }
        for mut rows in family::claimants(rows) {
            let first_offer = family::complete(&mut rows);
            built.products += 1;
            built.variants +=
                rows.iter().filter(|spooled| !matches!(spooled.row.role, Role::Product { .. })).count() as u64;
            let (feed, first) = (rows[0].feed, &rows[0].row);
            let problem = |line, id: &str, flaw| self.problem(feed, line, id, flaw);
            let mut problems = Vec::new();
            let gift = self.gift(&rows, first_offer, &mut |row, flaw| {
                problems.push(problem(row.line, row.get(Field::Id).unwrap_or(row.product_id()), flaw));
            });
            match gift {
                Ok(Some(_)) if built.gift.is_some() => {
                    let flaw = (Cause::DuplicateId, format!("the id was already used {kept_at}"));
                    problems = vec![problem(first.line, first.product_id(), flaw)];
                }
                Ok(Some(gift)) => {
                    kept_at = format!("on line {} of {}", first.line, self.feeds[feed].file);
                    built.is_uncounted = rows.iter().any(|it| it.row.uncounted);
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
    fn gift(
        &self,
        rows: &[Spooled],
        first_offer: usize,
        note: &mut dyn FnMut(&Row, Flaw),
    ) -> Result<Option<Gift>, Flaw> {
        let (survey, first) = (&self.surveys[rows[0].feed], &rows[0].row);
        let id = first.product_id();
        let (heads, offers) = rows.split_at(first_offer);
        if let Role::Malformed(why) = &first.role {
            return Err((Cause::MalformedRow, why.clone()));
        } else if id.is_empty() || rows.iter().any(|spooled| id.len().max(spooled.row.id().len()) > Gift::MAX_ID_BYTES)
        {
            return Err((Cause::MissingId, format!("the id is blank, or longer than {} bytes", Gift::MAX_ID_BYTES)));
        } else if !heads.iter().all(|head| is_shown(&head.row)) || !rows.iter().any(|it| is_shown(&it.row)) {
            return Err((Cause::Unpublished, "the product is not published".into()));
        } else if heads.is_empty() && first.needs_product {
            return Err((
                Cause::OrphanVariant,
                format!("{:?} is sold only as part of a product that the feed lacks", clip(first.id(), 80)),
            ));
        } else if offers.is_empty() {
            return Err((Cause::MissingPrice, "the product has no variant with a price".into()));
        }
        for short in rows.iter().filter(|spooled| spooled.row.short && !survey.notes.trims_rows) {
            note(
                &short.row,
                (Cause::ShortRow, "the row has fewer cells than the header; the last ones were read as blank".into()),
            );
        }
        let mut gift = Description::new(id, heads, offers).read(note)?;
        let shop_url = self.curation.shop_url.as_deref();
        links::read(&mut gift, rows, shop_url, note);
        let mut seen = HashSet::default();
        for Spooled { row, repeats_variant, .. } in offers {
            let reader = VariantReader { row, survey, rates: self.rates, timezone: &self.curation.timezone };
            let variant = match is_shown(row) {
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
        self.unmatched.note(&gift);
        if let Some(entry) = self.curation.hides(&gift) {
            return Err((Cause::Hidden, format!("catalog.hide lists {entry:?}")));
        }
        self.curation.apply(&mut gift);
        if gift.url.is_none() {
            gift.url = links::page(rows, shop_url.or(survey.shop_url()));
        }
        Ok(Some(gift).filter(|gift| !gift.variants.is_empty()))
    }
}
