//! Finds the products that an export of orders names.

use std::collections::HashMap;

use giftgenius_feeds::Named;
use giftgenius_index::{IndexError, LiveIndex};
use giftgenius_learning::Key;

pub(super) struct Products<'a> {
    index: &'a LiveIndex,
    /// By the hash of a code, and whether it is a SKU.
    found: HashMap<(Key, bool), Option<Key>>,
    /// By the hash of a title, with none for one that several have. It is made once a line needs it.
    titles: Option<HashMap<Key, Option<Key>>>,
    pub(super) failure: Option<IndexError>,
}

fn title_key(title: &str) -> Key {
    let title = icu_normalizer::ComposingNormalizer::new_nfkc().normalize(title);
    Key::of(&title.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>())
}

impl<'a> Products<'a> {
    pub(super) fn new(index: &'a LiveIndex) -> Self {
        Self { index, found: HashMap::new(), titles: None, failure: None }
    }

    /// A spreadsheet may have changed its case, or made a fraction of it.
    fn look_up(&self, code: &str, is_sku: bool) -> Result<Option<Key>, IndexError> {
        let plain = code.trim_start_matches('\'');
        for code in [code, plain.strip_suffix(".0").unwrap_or(plain), &plain.to_uppercase(), &plain.to_lowercase()] {
            let by_id = (!is_sku).then(|| self.index.latest(code)).transpose()?.flatten();
            if let Some(gift) = by_id.map_or_else(|| self.index.latest_by_sku(code), |gift| Ok(Some(gift)))? {
                return Ok(Some(Key::of(&gift.id.0)));
            }
        }
        Ok(None)
    }

    fn by_code(&mut self, code: &str, is_sku: bool) -> Result<Option<Key>, IndexError> {
        let key = (Key::of(code), is_sku);
        let found = self.found.get(&key).map_or_else(|| self.look_up(code, is_sku), |found| Ok(*found))?;
        self.found.insert(key, found);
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
        let [variant, product, sku] = codes;
        let codes = [(variant, false), (product, false), (sku, true), (name, false)];
        for (code, is_sku) in codes.into_iter().filter(|(code, _)| !matches!(*code, "" | "0")) {
            if let Some(product) = self.by_code(code, is_sku)? {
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
