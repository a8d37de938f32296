//! A query, made ready for one layer: its parts, and the exact score of any one document.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use giftgenius_catalog::PriceKey;
use giftgenius_learning::{Key, Learnt};

use super::part::Part;
use super::query::{Hit, Query};
use super::score::{Factors, occasion_factor, relevance};
use crate::matcher::Matcher;
use crate::segment::opened::IndexSegment;
use crate::segment::records::Fits;
use crate::segment::standing::{Favoured, Standing, learnt_factors, merit};
use crate::snapshot::{Layer, ProductRef};

pub(super) struct Task<'a> {
    pub(super) query: &'a Query<'a>,
    pub(super) number: u32,
    pub(super) layer: &'a Layer,
    pub(super) index_segment: &'a IndexSegment,
    pub(super) standing: &'a Standing,
    pub(super) learnt: &'a Learnt,
    pub(super) fits: Arc<Fits>,
    pub(super) asks: Vec<Option<Part>>,
    pub(super) require: Vec<Part>,
    pub(super) avoid: Vec<Part>,
}

impl<'a> Task<'a> {
    /// `None` where nothing has what is required. With `only`, it is for that document alone.
    pub(super) fn new(
        query: &'a Query,
        (number, layer): (u32, &'a Layer),
        learnt: &'a Learnt,
        fits: Arc<Fits>,
        only: Option<u32>,
    ) -> io::Result<Option<Self>> {
        let (index_segment, standing) = (&*layer.index_segment, &*layer.standing);
        let open = |matchers: &[Matcher]| -> io::Result<Vec<Option<Part>>> {
            matchers.iter().map(|matcher| Part::open(matcher, index_segment, only)).collect()
        };
        let Some(require) = open(&query.require)?.into_iter().collect() else { return Ok(None) };
        let (asks, avoid) = (open(&query.asks)?, open(&query.avoid)?.into_iter().flatten().collect());
        Ok(Some(Self { query, number, layer, index_segment, standing, learnt, fits, asks, require, avoid }))
    }

    /// The products that have a factor of their own in an ask's list.
    pub(super) fn favoured(&self, ask: usize) -> Cow<'a, Favoured> {
        match (self.query.asks.get(ask), self.query.beside) {
            (_, Some(source)) => self.index_segment.located(self.learnt.companions(source)).into(),
            (Some(Matcher::Interest(id)), _) => self.standing.favoured.get(id).map_or(&[][..], Vec::as_slice).into(),
            _ => Cow::default(),
        }
    }

    /// A document's strength for an ask, and for the others together.
    pub(super) fn strengths(&self, ask: usize, document: u32) -> (u8, u16) {
        let profile = self.index_segment.columns.document_profiles[document as usize];
        let (mut own, mut total) = (if self.asks.is_empty() { Matcher::FULL } else { 0 }, 0);
        for (place, part) in self.asks.iter().enumerate() {
            let strength = part.as_ref().map_or(0, |part| part.strength(document, profile));
            if place == ask { own = strength } else { total += u16::from(strength) }
        }
        (own, total)
    }

    /// The factor for no fit to the occasion, and its part of a table that has each occasion's fits in turn.
    pub(super) fn occasion_in(&self, table: &'a [u8], count: usize) -> Option<(f32, &'a [u8])> {
        self.query.occasion.map(|(id, without_fit)| (without_fit, &table[usize::from(id.number()) * count..][..count]))
    }

    /// Its run has this at hand.
    pub(super) fn merit_of(&self, document: u32) -> f32 {
        let columns = &self.index_segment.columns;
        merit(columns.merits[document as usize].prior(), learnt_factors(columns, document as usize, self.learnt))
    }

    pub(super) fn hit(
        &self,
        (document, merit): (u32, f32),
        (strength, others): (u8, u16),
        favoured: &Favoured,
    ) -> (Hit, Factors) {
        let (columns, document) = (&self.index_segment.columns, document as usize);
        let (detail, price) = (columns.details[document], PriceKey(columns.prices[document]));
        let profile = columns.document_profiles[document] as usize;
        let cell = columns.cells[columns.profile_cells[profile] as usize];
        let occasion = self.occasion_in(&columns.occasions, columns.profile_cells.len());
        let prior = columns.merits[document].prior();
        let favour = favoured.binary_search_by_key(&detail.product, |(product, _)| *product);
        let factors = Factors {
            relevance: relevance(strength, others),
            merit,
            fit: self.fits.by_facts[cell.facts as usize],
            occasion: occasion.map_or(1.0, |(without_fit, fits)| occasion_factor(without_fit, fits[profile])),
            band: self.query.bands.iter().find(|(highest, _)| price <= *highest).map_or(1.0, |(_, band)| *band),
            favour: favour.map_or(1.0, |place| favoured[place].1),
        };
        let hit = Hit {
            product: ProductRef { layer: self.number, product: detail.product },
            key: Key(detail.id_hash),
            variant: detail.variant,
            price,
            score: factors.score(),
            strength,
            prior,
            learnt: merit / prior * factors.favour,
            idea: cell.idea as u16,
            copy_key: detail.copy_key,
            category: detail.category,
            facts: cell.facts,
        };
        (hit, factors)
    }
}
