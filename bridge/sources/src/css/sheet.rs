use std::sync::Arc;

use super::scan::{Item, WrittenRule, scan};
use crate::code::{Code, Original};

/// A stylesheet's rules in the order in which the browser has them, each with the file that it is written in.
pub struct WrittenSheet {
    pub entry: Original,
    pub rules: Vec<(WrittenRule, Original)>,
    /// Set when the rules are those of the served text, and not of its originals.
    pub map: Option<Arc<Code>>,
    /// Whether it takes rules from files that could not be read.
    pub is_partial: bool,
}

impl WrittenSheet {
    pub fn uses_tailwind(&self) -> bool {
        self.entry.text.as_deref().is_some_and(|text| text.contains("tailwind"))
    }

    pub fn single(entry: Original, items: impl IntoIterator<Item = Item>) -> Self {
        let rules = rules_among(items).map(|rule| (rule, entry.clone())).collect();
        Self { entry, rules, map: None, is_partial: false }
    }

    pub fn mapped(text: &str, map: Arc<Code>) -> Self {
        Self { map: Some(map), ..Self::single(Original::new(String::new(), None), scan(text)) }
    }
}

pub fn rules_among(items: impl IntoIterator<Item = Item>) -> impl Iterator<Item = WrittenRule> {
    items.into_iter().filter_map(|item| if let Item::Rule(rule) = item { Some(rule) } else { None })
}
