//! A place in the project as it is now: the line to edit, or the file alone and why.

use crate::{code::Original, project::Files};

/// How many lines on each side may be needed to tell a line from others like it.
const MAX_CONTEXT: usize = 3;
/// Longer lines are minified code, whose start says nothing.
const LONGEST_LINE: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: String,
    /// From 1, or why it is not known.
    pub line: Result<u32, Doubt>,
    /// The line's text, when it ran.
    pub text: Option<String>,
    /// `file` is the path of a page's URL, and the line is one of its HTML as it was served.
    pub is_served_page: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Unknown,
    Unfetched,
    /// The server's script is no longer the page's.
    Outdated,
    /// The line is no longer in the file.
    Edited,
    /// Several versions of a module ran under one name, and the frame fits more than one.
    Versions,
    /// The file, or one that it imports.
    Imported,
}

impl Place {
    pub(crate) fn alone(file: String, doubt: Doubt) -> Self {
        Self { file, line: Err(doubt), text: None, is_served_page: false }
    }

    /// Where line `line`, from 0, of the original that was served at `served_at` is now. It blocks.
    pub(crate) fn locate(files: Option<&Files>, original: &Original, line: Result<u32, Doubt>, served_at: u64) -> Self {
        if original.is_served_page {
            return Self {
                file: original.path.clone(),
                line: line.map(|line| line + 1),
                text: None,
                is_served_page: true,
            };
        }
        let found = files.and_then(|files| files.find(original));
        let file = found.as_ref().map_or(&original.path, |file| &file.path).clone();
        let line = match line {
            Ok(line) => line as usize,
            Err(doubt) => return Self::alone(file, doubt),
        };
        let served = original.text.as_deref();
        let current = found.as_ref().and_then(|file| file.text.as_deref());
        let now = match (&found, served, current) {
            (_, Some(served), Some(current)) => follow(served, line, current),
            (Some(file), ..) if file.edited_at > served_at => None,
            (Some(file), Some(served), None) if !has_size(served, file.bytes) => None,
            _ => Some(line),
        };
        let text = match served.filter(|_| !original.is_private) {
            Some(served) => served.lines().nth(line),
            None => now.and_then(|line| current?.lines().nth(line)),
        };
        if served.or(current).is_some_and(|text| text.lines().nth(line).is_none()) {
            return Self::alone(file, Doubt::Unknown);
        }
        let text = text.map(str::trim).filter(|text| (1..LONGEST_LINE).contains(&text.len())).map(str::to_owned);
        Self { file, line: now.map(|line| line as u32 + 1).ok_or(Doubt::Edited), text, is_served_page: false }
    }
}

/// Whether a file of this size can hold the text, with or without a byte order mark and carriage returns.
fn has_size(text: &str, bytes: usize) -> bool {
    [0, text.matches('\n').count()].iter().any(|returns| [0, 3].contains(&bytes.wrapping_sub(text.len() + returns)))
}

/// The line of `new` that is line `line` of `old`, if its text and neighbours leave no doubt.
fn follow(old: &str, line: usize, new: &str) -> Option<usize> {
    let [old, new] = [old, new].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    if old.get(..=line)? == new.get(..=line).unwrap_or_default()
        && (old == new || old.get(line + 1) == new.get(line + 1))
    {
        return Some(line);
    }
    (0..=MAX_CONTEXT).find_map(|radius| {
        let start = line.saturating_sub(radius);
        let window = &old[start..old.len().min(line + radius + 1)];
        let only = |lines: &[&str]| {
            let mut starts = lines.windows(window.len()).enumerate().filter(|(_, other)| *other == window);
            starts.next().filter(|_| starts.next().is_none()).map(|(start, _)| start)
        };
        only(&old)?;
        Some(only(&new)? + line - start)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_line_is_followed_through_edits() {
        let old = "a()\nsave()\nb()\nsave()\nc()";
        for (new, line, now) in [
            ("a()\r\nsave()\r\nb()\r\nsave()\r\nc()\r\n", 3, Some(3)),
            ("new()\na()\n  save()\nb()\nsave()\nc()", 3, Some(4)),
            ("b()\nsave()\nc()", 1, None),
            ("a()\nsave()\nb()\nsave(1)\nc()", 3, None),
            ("a()", 9, None),
        ] {
            assert_eq!(follow(old, line, new), now, "{new}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn new_lines_never_lead_to_a_wrong_one(old in prop::collection::vec("[abc]", 1..12), at in 0usize..12, line in 0usize..12) {
            let (at, line) = (at % old.len(), line % old.len());
            let mut new = old.clone();
            new.insert(at, "added".into());
            let found = follow(&old.join("\n"), line, &new.join("\n"));
            prop_assert!(found.is_none_or(|found| found == line + usize::from(at <= line)));
        }
    }
}
