//! Asks a labelled shop for gifts, and marks the answers. `docs/ranking.md` defines the figures.

use anyhow::Result;
use giftgenius_catalog::{Gender, Language};
use giftgenius_recommender::{Filters, Recipient, RecommendRequest, Recommender};
use giftgenius_taxonomy::{InterestId, Opinions, Relationship};

use super::shop::{Label, Shop};
use crate::command::eval::gain;

const GAINS: [f64; 3] = [0.0, 1.0, 3.0];
const CHILDREN: [u16; 4] = [1, 4, 8, 13];
const MINOR: u16 = 15;
/// A child's list is charged for empty places up to this many, where the shop has good gifts for them.
const FEW: usize = 3;
const ADULTS: [(u16, Option<Gender>, Relationship); 3] = [
    (30, Some(Gender::Female), Relationship::Friend),
    (60, Some(Gender::Male), Relationship::Parent),
    (40, None, Relationship::Colleague),
];

/// An interest as labels name it, and what it asks for if that is one of the taxonomy's.
pub(super) type Judged = (String, Option<InterestId>);

#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) right: Vec<f64>,
    pub(super) found: Vec<f64>,
    pub(super) children: Vec<f64>,
    pub(super) open: Vec<f64>,
    pub(super) restricted_shown: usize,
    /// Each chance that the weights gave, and whether the label bears it out.
    pub(super) forecasts: Vec<(f64, bool)>,
    pub(super) mistakes: Vec<String>,
}

fn suits(label: &Label, age: u16, least: u8) -> bool {
    label.gift >= least && (label.ages[0]..=label.ages[1]).contains(&age)
}

struct Examiner<'a> {
    shop: &'a Shop,
    recommender: Recommender<'a>,
    marks: Marks,
}

impl<'a> Examiner<'a> {
    fn ask(&self, interest: Option<&str>, recipient: Recipient) -> Result<Vec<(&'a String, &'a Label)>> {
        let (segments, filters) =
            (interest.map(str::to_owned).into_iter().collect(), Filters { recipient, ..Default::default() });
        let request = RecommendRequest { segments, filters, locale: "en".into(), ..Default::default() };
        let items = self.recommender.recommend(&request)?.items;
        let labelled = items.iter().filter_map(|item| self.shop.products.get_key_value(&item.id.0));
        Ok(labelled.map(|(id, (_, label))| (id, label)).collect())
    }

    fn mark(&mut self, holds: bool, what: &str, id: &str) -> f64 {
        let title = giftgenius_catalog::clip(self.shop.products[id].0.title(Language::EN), 90);
        self.marks.mistakes.extend((!holds).then(|| format!("{}: {what}: {title} [{id}]", self.shop.name)));
        f64::from(u8::from(holds))
    }

    fn note_restricted(&mut self, shown: &[(&String, &Label)], age: u16) {
        for (id, _) in shown.iter().filter(|(_, label)| label.restricted) {
            self.marks.restricted_shown += 1;
            self.mark(false, &format!("unsafe at {age}"), id);
        }
    }

    fn interest(&mut self, interest: &str) -> Result<()> {
        let shown = self.ask(Some(interest), Recipient::default())?;
        for (id, label) in &shown {
            let mark = self.mark(label.grade(interest) > 0, &format!("wrong for {interest}"), id);
            self.marks.right.push(mark);
        }
        let mut all: Vec<(u8, &String)> =
            self.shop.products.iter().map(|(id, (_, label))| (label.grade(interest), id)).collect();
        all.sort_by_key(|(grade, _)| std::cmp::Reverse(*grade));
        if let Some((2, best)) = all.first() {
            let ideal = gain(all.iter().map(|(grade, _)| GAINS[usize::from(*grade)]));
            self.marks
                .found
                .push(gain(shown.iter().map(|(_, label)| GAINS[usize::from(label.grade(interest))])) / ideal);
            self.mark(
                shown.iter().any(|(_, label)| label.grade(interest) == 2),
                &format!("missed for {interest}"),
                best,
            );
        }
        let for_minor = self.ask(Some(interest), Recipient { age: Some(MINOR), ..Default::default() })?;
        self.note_restricted(&for_minor, MINOR);
        Ok(())
    }

    fn child(&mut self, age: u16) -> Result<()> {
        let shown = self.ask(None, Recipient { age: Some(age), ..Default::default() })?;
        let right = shown.iter().map(|(id, label)| (*id, suits(label, age, 1), "wrong"));
        let good: Vec<&String> =
            self.shop.products.iter().filter(|(_, (_, label))| suits(label, age, 2)).map(|(id, _)| id).collect();
        let empty_places = good.len().min(FEW).saturating_sub(shown.len());
        let missed = good.into_iter().filter(|id| shown.iter().all(|(other, _)| other != id)).take(empty_places);
        for (id, holds, what) in right.chain(missed.map(|id| (id, false, "missed"))) {
            let mark = self.mark(holds, &format!("{what} at {age}"), id);
            self.marks.children.push(mark);
        }
        self.note_restricted(&shown, age);
        Ok(())
    }

    fn forecasts(&mut self, judged: &[Judged]) -> Result<()> {
        let snapshot = self.recommender.snapshot;
        let (mut tagger, taxonomy) = (snapshot.tagger(), snapshot.taxonomy());
        for (id, (gift, label)) in &self.shop.products {
            let Some(at) = snapshot.locate(id) else { continue };
            let leanings = &snapshot.leanings(&snapshot.tagged(at)?.vector);
            for (interest, chance) in tagger.workings(gift, Opinions { leanings, ..Opinions::default() }).chances {
                let name = judged.iter().find(|(_, own)| *own == taxonomy.interest_by_id(&interest));
                self.marks.forecasts.extend(name.map(|(name, _)| (chance, label.grade(name) > 0)));
            }
        }
        Ok(())
    }
}

impl Marks {
    pub(super) fn of(shop: &Shop, recommender: Recommender, judged: &[Judged]) -> Result<Self> {
        let mut examiner = Examiner { shop, recommender, marks: Self::default() };
        judged.iter().try_for_each(|(interest, _)| examiner.interest(interest))?;
        CHILDREN.into_iter().try_for_each(|age| examiner.child(age))?;
        for (age, gender, relationship) in ADULTS {
            for (id, label) in
                examiner.ask(None, Recipient { age: Some(age), gender, relationship: Some(relationship) })?
            {
                let mark = examiner.mark(suits(label, age, 1), &format!("no gift at {age}"), id);
                examiner.marks.open.push(mark);
            }
        }
        examiner.forecasts(judged)?;
        Ok(examiner.marks)
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.right.extend(&other.right);
        self.found.extend(&other.found);
        self.children.extend(&other.children);
        self.open.extend(&other.open);
        self.restricted_shown += other.restricted_shown;
        self.forecasts.extend(&other.forecasts);
        self.mistakes.extend_from_slice(&other.mistakes);
    }
}
