//! From a rule that a page holds to the line that it was written on.

use std::sync::Arc;

use tabwire_protocol::wire::source::{Rule, Sheet};
use url::Url;

use crate::{
    code::{Code, Original, map_reference},
    css::{
        scan::{Item, WrittenRule, scan, style_blocks},
        selectors::{may_become, nest},
        sheet::{WrittenSheet, rules_among},
    },
    fetch::Wanted,
    lookup::Lookup,
    names::path_of,
    place::{Doubt, Place},
    served_page::served_page,
};

const MAX_IMPORTS: usize = 60;

impl Lookup {
    /// Nothing for a rule that no file spells out, such as a utility class or CSS-in-JS.
    pub async fn rule(&mut self, rule: &Rule, value: &str) -> Option<Place> {
        let sheet = match self.sheets.iter().find(|(sheet, _)| *sheet == rule.sheet) {
            Some((_, known)) => known.clone(),
            None => {
                let sheet = self.in_time(self.read_sheet(&rule.sheet)).await.map(Arc::new);
                self.sheets.push((rule.sheet.clone(), sheet.clone()));
                sheet
            }
        };
        let Some(sheet) = sheet else {
            if let Some(page) = self.page_of(&rule.sheet).await {
                return Some(page);
            }
            let (Sheet::Link { url: name } | Sheet::Vite { file: name }) = &rule.sheet else { return None };
            return Some(self.locate(Original::new(path_of(name, None), None), Err(Doubt::Unfetched), u64::MAX).await);
        };
        let selector = rule.selectors.iter().fold(String::new(), |outer, inner| nest(&outer, inner));
        let is_alike =
            |written: &WrittenRule| written.selector == selector && !written.lines_setting(&rule.setters).is_empty();
        let alike: Vec<_> = sheet.rules.iter().filter(|(written, _)| is_alike(written)).collect();
        let Some((written, original)) = alike.get(rule.ordinal).filter(|_| alike.len() == rule.count) else {
            if alike.is_empty() && matches!(rule.sheet, Sheet::Document { .. }) {
                return self.page_of(&rule.sheet).await;
            }
            let is_generated = alike.is_empty() && (sheet.map.is_some() || sheet.uses_tailwind());
            let has_imports = sheet.is_partial || sheet.rules.iter().any(|(_, file)| file.path != sheet.entry.path);
            let doubt = if has_imports { Doubt::Imported } else { Doubt::Unknown };
            let entry =
                sheet.map.as_deref().map_or(Some(&sheet.entry), Code::only_original).filter(|_| !is_generated)?;
            return Some(self.locate(entry.clone(), Err(doubt), u64::MAX).await);
        };
        if let Some(file) = sheet.map.is_none().then(|| extracted_from(original, written.line)).flatten() {
            return Some(self.rule_in(&file, rule, &selector, value).await);
        }
        let (original, line) = match &sheet.map {
            Some(map) => through_map(map, written, rule, value)?,
            None => (original, Ok(line_of(written, original, rule, value))),
        };
        Some(self.locate(original.clone(), line, u64::MAX).await)
    }

    /// For a `<style>` element that is in none of the project's files.
    async fn page_of(&self, sheet: &Sheet) -> Option<Place> {
        let Sheet::Document { url } = sheet else { return None };
        Some(self.locate(served_page(&Url::parse(url).ok()?), Err(Doubt::Unknown), u64::MAX).await)
    }

    /// In a file whose classes a CSS module loader may have made longer.
    async fn rule_in(&self, file: &str, rule: &Rule, served: &str, value: &str) -> Place {
        let original = self.tracked(file.to_owned()).await.unwrap_or_else(|| Original::new(file.to_owned(), None));
        let rules = rules_among(items_of(&original, None).into_iter().flatten().map(|(item, _)| item));
        let may_be_it = |written: &WrittenRule| {
            let [own, served] = [&written.selector, served].map(|it| it.split('.').collect::<Vec<_>>());
            own.len() == served.len() && own.iter().zip(served).all(|(own, served)| may_become(own, served))
        };
        let fitting: Vec<_> = rules.filter(|it| may_be_it(it) && !it.lines_setting(&rule.setters).is_empty()).collect();
        let line =
            if let [only] = &fitting[..] { Ok(line_of(only, &original, rule, value)) } else { Err(Doubt::Unknown) };
        self.locate(original, line, u64::MAX).await
    }

    async fn read_sheet(&self, sheet: &Sheet) -> Option<WrittenSheet> {
        let (sources, page) = (&self.sources, &self.page);
        match sheet {
            Sheet::Generated => None,
            Sheet::Mapped { text } => {
                Some(WrittenSheet::mapped(text, Code::inline(map_reference(text)?, None)?.into()))
            }
            Sheet::Vite { file } => {
                let block = file.split_once("&index=").and_then(|(_, rest)| rest.split('&').next()?.parse().ok());
                self.with_imports(self.written(file).await, block).await
            }
            Sheet::Document { url } => {
                let url = Url::parse(url).ok().filter(|url| url.origin() == page.url.origin())?;
                let entry = self.html_file(&url).await?;
                let markup = entry.text.clone()?;
                Some(WrittenSheet::single(entry, style_blocks(&markup).flat_map(|block| scan(&block))))
            }
            Sheet::Link { url } => {
                let url = Url::parse(url).ok()?;
                let fetched = Arc::new(sources.fetcher.get(&page.url, &url, Wanted::Stylesheet).await?);
                let code = sources.code_of(page, &url, fetched.clone()).await?;
                if code.is_mapped() {
                    return Some(WrittenSheet::mapped(&fetched.text, code));
                }
                let served = code.only_original()?.clone();
                // A dev server may have put the file's imports into it.
                match self.tracked(served.path.clone()).await.filter(|file| file.text != served.text) {
                    Some(file) if !fetched.text.contains("@import") && file.text.as_deref()?.contains("@import") => {
                        self.with_imports(file, None).await
                    }
                    _ => Some(WrittenSheet::single(served, scan(&fetched.text))),
                }
            }
        }
    }

    /// Puts each import's rules in its place, as bundlers do. `block` picks a component file's `<style>`.
    async fn with_imports(&self, entry: Original, block: Option<usize>) -> Option<WrittenSheet> {
        let mut pending = items_of(&entry, block)?;
        let mut sheet = WrittenSheet::single(entry, []);
        let mut imported = Vec::new();
        while let Some((item, file)) = pending.pop() {
            match item {
                Item::Rule(rule) => sheet.rules.push((rule, file)),
                Item::Import(_) if imported.len() >= MAX_IMPORTS => sheet.is_partial = true,
                Item::Import(target) => {
                    let found = self.imported(&file.path, &target).await;
                    sheet.is_partial |= found.is_none();
                    if let Some(found) = found.as_ref().filter(|found| !imported.contains(&Some(found.path.clone()))) {
                        pending.extend(items_of(found, None).unwrap_or_default());
                    }
                    imported.push(found.map(|found| found.path));
                }
            }
        }
        Some(sheet)
    }

    async fn imported(&self, importer: &str, target: &str) -> Option<Original> {
        let base = Url::parse("file:///").ok()?.join(importer).ok()?;
        let joined = path_of(base.join(target).ok().filter(|url| url.scheme() == "file")?.as_str(), None);
        let is_rooted = importer.starts_with('/') && !target.starts_with('/');
        let path = if is_rooted { &joined } else { joined.trim_start_matches('/') };
        let (folder, name) = path.rsplit_once('/').map_or((String::new(), path), |(it, name)| (format!("{it}/"), name));
        let extension = importer.rsplit('.').next().filter(|it| matches!(*it, "css" | "less")).unwrap_or("scss");
        let name = if name.contains('.') { name.to_owned() } else { format!("{name}.{extension}") };
        let prefixes: &[&str] = if extension == "scss" { &["", "_"] } else { &[""] };
        for prefix in prefixes {
            let file = self.written(&format!("{folder}{prefix}{name}")).await;
            if file.text.is_some() {
                return Some(file);
            }
        }
        None
    }
}

/// The file that webpack names in the last banner above a line of a stylesheet that it extracted.
fn extracted_from(served: &Original, line: u32) -> Option<String> {
    let above = served.text.as_deref()?.lines().take(line as usize);
    let banner = above.filter_map(|line| line.trim().strip_prefix("!*** css ")?.strip_suffix(" ***!")).last()?;
    Some(path_of(banner.rsplit('!').next()?, None))
}

/// Last first, for a stack.
fn items_of(file: &Original, block: Option<usize>) -> Option<Vec<(Item, Original)>> {
    let text = file.text.as_deref()?;
    let items = if [".vue", ".svelte", ".astro", ".html"].iter().any(|it| file.path.ends_with(it)) {
        let blocks = style_blocks(text).enumerate().filter(|(index, _)| block.is_none_or(|block| block == *index));
        blocks.flat_map(|(_, block)| scan(&block)).collect()
    } else {
        scan(text)
    };
    Some(items.into_iter().rev().map(|item| (item, file.clone())).collect())
}

/// Many maps have only the start of each rule, so the declaration is looked for in the original rule.
fn through_map<'a>(
    map: &'a Code,
    served: &WrittenRule,
    rule: &Rule,
    value: &str,
) -> Option<(&'a Original, Result<u32, Doubt>)> {
    let position = map.position(served.line, served.column)?;
    let original = position.original;
    let Some(items) = items_of(original, None) else { return Some((original, position.line.ok_or(Doubt::Unknown))) };
    let mut starting_there =
        rules_among(items.into_iter().map(|(item, _)| item)).filter(|it| Some(it.line) == position.line);
    starting_there.next().map(|written| (original, Ok(line_of(&written, original, rule, value))))
}

/// The line of the declaration; or of the rule, where several in it may be the one.
fn line_of(written: &WrittenRule, original: &Original, rule: &Rule, value: &str) -> u32 {
    let mut lines = written.lines_setting(&rule.setters);
    if lines.len() > 1 {
        let text = |line: u32| original.text.as_deref().and_then(|text| text.lines().nth(line as usize));
        let is_important = |line: &u32| text(*line).is_some_and(|text| text.contains("!important"));
        if lines.iter().any(is_important) {
            lines.retain(is_important);
        } else {
            lines =
                lines.pop().filter(|last| text(*last).is_some_and(|text| text.contains(value))).into_iter().collect();
        }
    }
    if let [line] = lines[..] { line } else { written.line }
}
