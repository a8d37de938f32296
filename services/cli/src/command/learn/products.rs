//! Finds the products that an export of orders names.

use std::collections::HashMap;

use giftgenius_catalog::Gift;
use giftgenius_feeds::Named;
use giftgenius_index::{IndexError, LiveIndex};
use giftgenius_learning::Key;

pub(super) struct Products<'a> {
    index: &'a LiveIndex,
    /// By the hash of a code.
    found: HashMap<Key, Option<Key>>,
    /// By the hash of a title, with none for one that several have. It is made once a line needs it.
    titles: Option<HashMap<Key, Option<Key>>>,
    pub(super) failure: Option<IndexError>,
}

fn title_key(title: &str) -> Key {
    Key::of(&title.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>())
}

impl<'a> Products<'a> {
    pub(super) fn new(index: &'a LiveIndex) -> Self {
        Self { index, found: HashMap::new(), titles: None, failure: None }
    }

    /// A spreadsheet may have changed its case, or made a fraction of it.
    fn look_up(&self, code: &str) -> Result<Option<Key>, IndexError> {
        let plain = code.trim_start_matches('\'');
        for code in [code, plain.strip_suffix(".0").unwrap_or(plain), &plain.to_uppercase(), &plain.to_lowercase()] {
            let by_sku = || self.index.latest_with_sku(code, 2).map(|gifts| <[Gift; 1]>::try_from(gifts).ok());
            if let Some([gift]) = self.index.latest(code)?.map_or_else(by_sku, |gift| Ok(Some([gift])))? {
                return Ok(Some(Key::of(&gift.id.0)));
            }
        }
        Ok(None)
    }

    fn by_code(&mut self, code: &str) -> Result<Option<Key>, IndexError> {
        let found = self.found.get(&Key::of(code)).map_or_else(|| self.look_up(code), |found| Ok(*found))?;
        self.found.insert(Key::of(code), found);
        Ok(found)
    }

    fn read_titles(&self) -> Result<HashMap<Key, Option<Key>>, IndexError> {
        let (snapshot, mut titles) = (self.index.snapshot(), HashMap::new());
        for at in snapshot.products() {
            let gift = snapshot.card(at)?.gift;
            for title in gift.texts.iter().map(|text| title_key(&text.title)) {
                let product = Some(Key::of(&gift.id.0));
                titles.entry(title).and_modify(|own| *own = product.filter(|_| *own == product)).or_insert(product);
            }
        }
        titles.remove(&title_key(""));
        Ok(titles)
    }

    fn try_find(&mut self, Named { codes, name }: Named) -> Result<Option<Key>, IndexError> {
        for code in codes.into_iter().chain([name]).filter(|code| !code.is_empty() && *code != "0") {
            if let Some(product) = self.by_code(code)? {
                return Ok(Some(product));
            }
        }
        if self.titles.is_none() && !name.is_empty() {
            self.titles = Some(self.read_titles()?);
        }
        // A variant is named as in `Mug - Large`.
        let mut names =
            std::iter::successors(Some(name), |name| name.rsplit_once(" - ").map(|(start, _)| start)).take(4);
        Ok(names.find_map(|name| self.titles.as_ref()?.get(&title_key(name))).copied().flatten())
    }

    pub(super) fn find(&mut self, named: Named) -> Option<Key> {
        self.try_find(named).map_err(|error| self.failure = Some(error)).ok().flatten()
    }
}
