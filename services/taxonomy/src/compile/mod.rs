//! Checks the taxonomy's files and compiles them.

mod phrases;

use std::ops::RangeInclusive;

use giftgenius_catalog::{AgeRange, Language};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use xxhash_rust::xxh3::Xxh3;

use self::phrases::Words;
use crate::model::{Grammar, Meaning, Person, Pin, Subject, Title};
use crate::source::{InterestTable, KindTable, Levels, OccasionTable, Origin, PinTable, Source, Tables};
use crate::talk::Talk;
use crate::weights::Weights;
use crate::{
    Interest, InterestId, Kind, KindId, Names, Occasion, OccasionId, ShopTaxonomy, Stage, Taxonomy, TaxonomyError,
    Trait, Traits,
};

/// A digest of the tags that the test products get, so that indexes are rebuilt when tagging changes.
/// A test fails, with the new value, when it is out of date.
pub const ANALYSIS_VERSION: u64 = 0xeab0_a980_5099_04f9;
/// Ids are 16-bit.
const MAX_TABLES: usize = 20_000;

type Outcome<T> = Result<T, TaxonomyError>;

pub(crate) fn taxonomy(shop: Option<&ShopTaxonomy>) -> Outcome<Taxonomy> {
    let (mut source, mut fingerprint) = (Source::default(), Xxh3::with_seed(ANALYSIS_VERSION));
    for (file, text) in giftgenius_index_data::taxonomy_files() {
        source.add(file, text, false)?;
        fingerprint.update(text.as_bytes());
    }
    for language in Language::all() {
        fingerprint.update(giftgenius_index_data::language_file(language.code(), "language.toml").as_bytes());
        for (file, text) in giftgenius_index_data::phrase_files(language.code()) {
            source.add_phrases(language, file, text)?;
            fingerprint.update(text.as_bytes());
        }
    }
    if let Some(ShopTaxonomy { file, text }) = shop {
        source.add(file, text, true)?;
        fingerprint.update(text.as_bytes());
    }
    fingerprint.update(giftgenius_index_data::ENRICH_WEIGHTS.as_bytes());
    let names = References::of(&source)?;
    let mut words = Words::default();
    let mut interests =
        each(&source.interests, |number, id, layers| interest(InterestId(number), id, layers, &names, &mut words))?;
    check_parents(&interests, &source)?;
    let occasions = each(&source.occasions, |number, id, layers| {
        occasion(OccasionId(number), id, layers, &names, &mut words, &mut interests)
    })?;
    let kinds = each(&source.kinds, |number, id, layers| kind(KindId(number), id, layers, &names, &mut words))?;
    let stages = each(&source.stages, |number, id, layers| {
        for (origin, table) in layers {
            words.add_lists(*origin, table.languages(), Meaning::Stage(number))?;
        }
        let ages = last_ages(layers, |table| table.ages)?
            .ok_or_else(|| layers[0].0.error("", "a stage needs ages = [MIN, MAX]"))?;
        Ok(Stage { id: id.to_owned(), ages })
    })?;
    let people = each(&source.people, |number, _, layers| {
        let mut person = Person { relationship: None, gender: None, stage: None, pronoun: false };
        for (origin, table) in layers {
            words.add_lists(*origin, table.languages(), Meaning::Person(number))?;
            let stage = table.stage.as_ref().map(|id| find("stage", &names.stages, id, *origin)).transpose()?;
            person.relationship = table.relationship.or(person.relationship);
            person.gender = table.gender.or(person.gender);
            person.stage = stage.or(person.stage);
            person.pronoun |= table.pronoun;
        }
        Ok(person)
    })?;
    each(&source.traits, |_, id, layers| {
        let one = names.one_trait(id, layers[0].0)?;
        for (origin, id) in layers.iter().flat_map(|(origin, table)| table.interests.iter().map(move |id| (origin, id)))
        {
            let interest = &mut interests[usize::from(names.interest(id, *origin)?.0)];
            interest.traits = interest.traits.with(one);
        }
        let subject = Subject::Trait(one as u8);
        layers.iter().try_for_each(|(origin, table)| words.add_wordings(*origin, table.languages(), subject))
    })?;
    each(&source.grammar, |_, id, layers| {
        let meaning = Meaning::Grammar(grammar(id).map_err(|message| layers[0].0.error("", message))?);
        layers.iter().try_for_each(|(origin, table)| words.add_lists(*origin, table.languages(), meaning))
    })?;
    each(&source.talk, |_, id, layers| {
        let meaning = Meaning::Talk(Talk::of_id(id).map_err(|message| layers[0].0.error("", message))?);
        layers.iter().try_for_each(|(origin, table)| words.add_lists(*origin, table.languages(), meaning))
    })?;
    each(&source.ingredients, |number, _, layers| {
        let subject = Subject::Ingredient(number);
        layers.iter().try_for_each(|(origin, table)| words.add_wordings(*origin, table.languages(), subject))
    })?;
    let mut weights = Weights::compile(&source.weights, &names.interests, &names.kinds)?;
    let is_shops_own = |id: &str| shop.is_some() && Taxonomy::built_in().interest_by_id(id).is_none();
    let own = (0..).map(InterestId).zip(&names.interests).filter(|(_, id)| is_shops_own(id));
    let shops_interests: Vec<InterestId> = own.map(|(id, _)| id).collect();
    shops_interests.iter().for_each(|id| weights.trust(*id));
    let pins = source
        .pins
        .iter()
        .flat_map(|(id, layers)| layers.iter().map(|(origin, table)| Ok((id.clone(), pin(*origin, table, &names)?))));
    for (id, kind) in (0..).map(KindId).zip(&kinds) {
        kind.asked_by.iter().for_each(|interest| interests[usize::from(interest.0)].asks_for.push(id));
    }
    Ok(Taxonomy {
        interests,
        kinds,
        occasions,
        stages,
        people,
        pins: pins.collect::<Outcome<_>>()?,
        shops_interests,
        weights,
        phrasebooks: words.0,
        fingerprint: fingerprint.digest(),
    })
}

fn each<'a, T, U>(
    tables: &Tables<'a, T>,
    mut build: impl FnMut(u16, &str, &[(Origin<'a>, T)]) -> Outcome<U>,
) -> Outcome<Vec<U>> {
    (0..).zip(tables).map(|(number, (id, layers))| build(number, id, layers)).collect()
}

/// The ids that tables may refer to, sorted.
struct References<'a> {
    interests: Vec<&'a str>,
    kinds: Vec<&'a str>,
    occasions: Vec<&'a str>,
    stages: Vec<&'a str>,
}

fn ids<'a, T>(tables: &'a Tables<T>) -> Outcome<Vec<&'a str>> {
    for (count, (id, layers)) in tables.iter().enumerate() {
        if id.is_empty() || !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
            return Err(layers[0].0.error("", format!("the id {id:?} may hold only a to z, digits and _")));
        } else if count == MAX_TABLES {
            return Err(layers[0].0.error("", format!("there are over {MAX_TABLES} tables of this sort; merge some")));
        }
    }
    Ok(tables.keys().map(String::as_str).collect())
}

pub(crate) fn unknown<'a>(sort: &str, id: &str, known: impl Iterator<Item = &'a str>, origin: Origin) -> TaxonomyError {
    let nearest =
        known.min_by_key(|known| strsim::osa_distance(known, giftgenius_catalog::clip(id, 60))).unwrap_or_default();
    origin.error(id, format!("there is no {sort} {id:?}; did you mean {nearest:?}?"))
}

pub(crate) fn find(sort: &str, known: &[&str], id: &str, origin: Origin) -> Outcome<u16> {
    known.binary_search(&id).map(|place| place as u16).map_err(|_| unknown(sort, id, known.iter().copied(), origin))
}

impl<'a> References<'a> {
    fn of(source: &'a Source) -> Outcome<Self> {
        ids(&source.people)?;
        ids(&source.ingredients)?;
        Ok(Self {
            interests: ids(&source.interests)?,
            kinds: ids(&source.kinds)?,
            occasions: ids(&source.occasions)?,
            stages: ids(&source.stages)?,
        })
    }

    fn interest(&self, id: &str, origin: Origin) -> Outcome<InterestId> {
        find("interest", &self.interests, id, origin).map(InterestId)
    }

    fn occasion(&self, id: &str, origin: Origin) -> Outcome<OccasionId> {
        find("occasion", &self.occasions, id, origin).map(OccasionId)
    }

    fn one_trait(&self, id: &str, origin: Origin) -> Outcome<Trait> {
        Trait::of_id(id).ok_or_else(|| unknown("trait", id, Trait::ALL.iter().map(|one| one.id()), origin))
    }
}

/// Adds a table's levels to a list, each in place of any that the list has for the same id.
fn add_levels<T: PartialEq>(
    list: &mut Vec<(T, i8)>,
    levels: &Levels,
    allowed: RangeInclusive<i8>,
    origin: Origin,
    find: impl Fn(&str) -> Outcome<T>,
) -> Outcome<()> {
    for (id, level) in levels {
        if !allowed.contains(level) {
            return Err(origin
                .error(id, format!("{id} = {level} is out of range; use {} to {}", allowed.start(), allowed.end())));
        }
        let found = find(id)?;
        list.retain(|(known, _)| *known != found);
        list.push((found, *level));
    }
    Ok(())
}

fn age_range(ages: Option<[u16; 2]>, origin: Origin) -> Outcome<Option<AgeRange>> {
    match ages {
        Some([min, max]) if min > max || max > AgeRange::MAX_YEARS => {
            Err(origin.error("ages", "write ages as [MIN, MAX], from 0 to 120"))
        }
        _ => Ok(ages.map(|[min, max]| AgeRange::years(min, max))),
    }
}

fn last_ages<T>(layers: &[(Origin, T)], ages: fn(&T) -> Option<[u16; 2]>) -> Outcome<Option<AgeRange>> {
    layers.iter().try_fold(None, |so_far, (origin, table)| Ok(age_range(ages(table), *origin)?.or(so_far)))
}

fn rename<'a>(names: &mut Names, written: impl Iterator<Item = (Language, &'a String)>) {
    for (language, name) in written.filter(|(language, name)| language.is_spoken() && !name.is_empty()) {
        names.0[language.index()].clone_from(name);
    }
}

fn require_english(name: &Names, purpose: &Names, origin: Origin) -> Outcome<()> {
    match name.0[0].is_empty() || purpose.0[0].is_empty() {
        true => {
            Err(origin.error("", "add en.name and en.for, as in en.name = \"tea\" and en.for = \"for a tea lover\""))
        }
        false => Ok(()),
    }
}

fn interest(
    own: InterestId,
    id: &str,
    layers: &[(Origin, InterestTable)],
    names: &References,
    words: &mut Words,
) -> Outcome<Interest> {
    let (name, purpose, ages) = (Names::default(), Names::default(), last_ages(layers, |table| table.ages)?);
    let mut interest = Interest {
        id: id.to_owned(),
        parent: None,
        related: Vec::new(),
        for_children: None,
        name,
        purpose,
        ages,
        occasions: Vec::new(),
        asks_for: Vec::new(),
        examples: Default::default(),
        traits: Traits::default(),
    };
    words.add(layers[0].0, Language::EN, id, Meaning::InterestName(own))?;
    for (origin, table) in layers {
        interest.parent = table.parent.as_ref().map(|id| names.interest(id, *origin)).transpose()?.or(interest.parent);
        let for_children = table.for_children.as_ref().map(|id| names.interest(id, *origin)).transpose()?;
        interest.for_children = for_children.or(interest.for_children);
        for related in &table.related {
            interest.related.push(names.interest(related, *origin)?);
        }
        rename(&mut interest.name, table.languages().map(|(language, wording)| (language, &wording.name)));
        rename(&mut interest.purpose, table.languages().map(|(language, wording)| (language, &wording.purpose)));
        words.add_wordings(*origin, table.languages(), Subject::Interest(own))?;
    }
    let english = || {
        layers
            .iter()
            .flat_map(|(_, table)| table.languages())
            .filter(|(own, _)| *own == Language::EN)
            .map(|(_, words)| words)
    };
    let listed = |list: fn(&crate::source::Wording) -> &String| {
        english().map(list).fold(interest.name.0[0].clone(), |text, list| text + ", " + list)
    };
    interest.examples = [
        format!("{}: a gift {}", interest.name.0[0], interest.purpose.0[0]),
        listed(|wording| &wording.asks),
        listed(|wording| &wording.sure),
    ];
    require_english(&interest.name, &interest.purpose, layers[0].0).map(|()| interest)
}

fn check_parents(interests: &[Interest], source: &Source) -> Outcome<()> {
    let mut written: Vec<_> =
        interests.iter().zip(source.interests.values()).filter(|(_, layers)| !layers.is_empty()).collect();
    // The built-in files have no loop, so one is blamed on a table that the shop has changed.
    written.sort_by_key(|(_, layers)| !layers[layers.len() - 1].0.is_shops);
    for (interest, layers) in written {
        let ancestors = std::iter::successors(interest.parent, |parent| interests[usize::from(parent.0)].parent);
        if ancestors.take(interests.len()).any(|ancestor| interests[usize::from(ancestor.0)].id == interest.id) {
            return Err(layers[layers.len() - 1]
                .0
                .error("parent", format!("{} is its own ancestor; change a parent", interest.id)));
        }
    }
    Ok(())
}

fn occasion(
    own: OccasionId,
    id: &str,
    layers: &[(Origin, OccasionTable)],
    names: &References,
    words: &mut Words,
    interests: &mut [Interest],
) -> Outcome<Occasion> {
    let (name, purpose) = Default::default();
    let mut occasion = Occasion { id: id.to_owned(), name, purpose, traits: Vec::new(), like: None, themed: false };
    let mut suited = Vec::new();
    words.add(layers[0].0, Language::EN, id, Meaning::OccasionAsk(own))?;
    for (origin, table) in layers {
        add_levels(&mut suited, &table.interests, 0..=3, *origin, |id| names.interest(id, *origin))?;
        add_levels(&mut occasion.traits, &table.traits, -3..=3, *origin, |id| names.one_trait(id, *origin))?;
        occasion.like = table.like.as_ref().map(|id| names.occasion(id, *origin)).transpose()?.or(occasion.like);
        occasion.themed = table.themed.unwrap_or(occasion.themed);
        rename(&mut occasion.name, table.languages().map(|(language, wording)| (language, &wording.name)));
        rename(&mut occasion.purpose, table.languages().map(|(language, wording)| (language, &wording.purpose)));
        words.add_wordings(*origin, table.languages(), Subject::Occasion(own))?;
    }
    suited.into_iter().for_each(|(interest, level)| interests[usize::from(interest.0)].occasions.push((own, level)));
    require_english(&occasion.name, &occasion.purpose, layers[0].0).map(|()| occasion)
}

fn kind(own: KindId, id: &str, layers: &[(Origin, KindTable)], names: &References, words: &mut Words) -> Outcome<Kind> {
    let (name, asked_by, interests, occasions) = Default::default();
    let ages = last_ages(layers, |table| table.ages)?;
    let mut kind = Kind {
        id: id.to_owned(),
        name,
        traits: Traits::default(),
        asked_by,
        vague: false,
        holds: false,
        title: Title::Plain,
        gift: 3,
        ages,
        interests,
        occasions,
    };
    for (origin, table) in layers {
        add_levels(&mut kind.interests, &table.interests, -1..=3, *origin, |id| names.interest(id, *origin))?;
        add_levels(&mut kind.occasions, &table.occasions, 0..=3, *origin, |id| names.occasion(id, *origin))?;
        for id in &table.traits {
            kind.traits = kind.traits.with(names.one_trait(id, *origin)?);
        }
        for id in &table.asked_by {
            kind.asked_by.push(names.interest(id, *origin)?);
        }
        (kind.gift, kind.vague) = (table.gift.unwrap_or(kind.gift), table.vague.unwrap_or(kind.vague));
        (kind.holds, kind.title) = (table.holds.unwrap_or(kind.holds), table.title.unwrap_or(kind.title));
        if kind.gift > 5 {
            return Err(origin.error("gift", "gift is out of range; use 0 to 5"));
        }
        rename(&mut kind.name, table.name.iter().filter_map(|(code, name)| Some((Language::of_locale(code)?, name))));
        words.add_lists(*origin, table.languages(), Meaning::Kind(own))?;
    }
    if kind.name.0[0].is_empty() {
        return Err(layers[0].0.error("", "add a name, as in name = { en = \"a teapot\" }"));
    }
    Ok(kind)
}

fn pin(origin: Origin, table: &PinTable, names: &References) -> Outcome<Pin> {
    let kind = table.kind.as_ref().map(|id| find("kind", &names.kinds, id, origin).map(KindId)).transpose()?;
    let traits =
        table.traits.iter().map(|(id, has)| Ok((names.one_trait(id, origin)?, *has))).collect::<Outcome<_>>()?;
    let mut pin = Pin { kind, traits, ages: age_range(table.ages, origin)?, ..Pin::default() };
    add_levels(&mut pin.interests, &table.interests, 0..=3, origin, |id| names.interest(id, origin))?;
    add_levels(&mut pin.occasions, &table.occasions, 0..=3, origin, |id| names.occasion(id, origin))?;
    Ok(pin)
}

fn grammar(id: &str) -> Result<Grammar, String> {
    let numbered = |prefix: &str| id.strip_prefix(prefix).and_then(|number| number.parse().ok());
    match numbered("number_")
        .map(Grammar::Number)
        .or(numbered("nth_").map(Grammar::Nth))
        .or(numbered("age_").map(Grammar::Aged))
    {
        Some(grammar) => Ok(grammar),
        None => {
            Grammar::deserialize(id.into_deserializer()).map_err(|error: serde::de::value::Error| error.to_string())
        }
    }
}
