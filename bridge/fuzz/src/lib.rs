//! Feeds a parser with seeded mutations of good inputs.
//!
//! `TABWIRE_LONG_TESTS=1` runs many more cases, and `TABWIRE_TEST_SEED` picks others. With `--nocapture`, each flood
//! is printed with its time, which shows work that grows faster than its input.

use std::{env, time::Instant};

use proptest::{
    prelude::*,
    sample::{Index, select},
    strategy::ValueTree,
    test_runner::{RngSeed, TestError, TestRunner},
};

/// What trips any parser. `İ` and `ẞ` change their length in lower case.
const COMMON_TOKENS: &str = "é|😀|İ|ẞ|\u{feff}|\u{2028}|\u{a0}|\0|\u{1b}|\n|\r|\r\n|\t| |\\|\"|'|0|-1|65536|4294967295\
    |4294967296|18446744073709551615|1e308";
const FLOOD_BYTES: usize = 40_000;

#[derive(Clone, Debug)]
enum Edit {
    Insert(Vec<&'static str>),
    Replace(&'static str),
    Delete(usize),
    Repeat { length: usize, times: usize },
    Truncate,
}

/// Runs `check`, which panics on a fault, on mutations of the samples, and then on floods: long repeats of a few
/// tokens, which also nest deeply. `tokens` are those that the parser reacts to, divided by `|`.
pub fn fuzz(samples: &[&str], tokens: &'static str, check: impl Fn(&str)) {
    let is_long = env::var("TABWIRE_LONG_TESTS").is_ok_and(|value| value == "1");
    let (cases, floods) = if is_long { (5000, 60) } else { (200, 2) };
    let seed = env::var("TABWIRE_TEST_SEED").map_or(1, |seed| seed.parse().expect("TABWIRE_TEST_SEED is a number"));
    let rng_seed = RngSeed::Fixed(seed);
    let mut runner =
        TestRunner::new(ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() });
    let token = prop_oneof![3 => one_of(tokens), 1 => one_of(COMMON_TOKENS)].boxed();
    let sample = any::<Index>().prop_map(|index| pieces(index.get::<&str>(samples)));

    let edits = prop::collection::vec((any::<Index>(), edit(&token)), 0..6);
    let mutated = (sample.clone(), edits).prop_map(|(pieces, edits)| edited(pieces, edits));
    let outcome = runner.run(&mutated, |text| {
        check(&text);
        Ok(())
    });
    if let Err(TestError::Fail(reason, text)) = &outcome {
        panic!("seed {seed}, input {text:?}: {reason}");
    }
    outcome.expect("no case is rejected");

    let flood = (sample, any::<Index>(), prop::collection::vec(token, 1..4));
    for _ in 0..floods {
        let (pieces, at, unit) = flood.new_tree(&mut runner).expect("no case is rejected").current();
        let (at, unit) = (at.index(pieces.len() + 1), unit.concat());
        let (before, after) = (pieces[..at].concat(), pieces[at..].concat());
        // First, since a stack overflow leaves no chance to say it.
        eprint!("flood of {unit:?} after {before:?}: ");
        let start = Instant::now();
        check(&[before, unit.repeat(FLOOD_BYTES / unit.len()), after].concat());
        eprintln!("{} ms", start.elapsed().as_millis());
    }
}

fn one_of(tokens: &'static str) -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter(tokens.split('|')))
}

fn edit(token: &BoxedStrategy<&'static str>) -> impl Strategy<Value = Edit> + use<> {
    prop_oneof![
        4 => prop::collection::vec(token.clone(), 1..4).prop_map(Edit::Insert),
        4 => token.clone().prop_map(Edit::Replace),
        2 => (1..6usize).prop_map(Edit::Delete),
        1 => (1..8usize, 2..40usize).prop_map(|(length, times)| Edit::Repeat { length, times }),
        1 => Just(Edit::Truncate),
    ]
}

/// Words and single signs, so that an edit often leaves the structure around it whole.
fn pieces(sample: &str) -> Vec<String> {
    let characters = Vec::from_iter(sample.chars());
    characters.chunk_by(|one, next| one.is_alphanumeric() && next.is_alphanumeric()).map(String::from_iter).collect()
}

fn edited(mut pieces: Vec<String>, edits: Vec<(Index, Edit)>) -> String {
    for (at, edit) in edits {
        let at = at.index(pieces.len() + 1);
        let span = |length: usize| at..pieces.len().min(at.saturating_add(length));
        let (span, text) = match edit {
            Edit::Insert(tokens) => (span(0), tokens.concat()),
            Edit::Replace(token) => (span(1), token.into()),
            Edit::Delete(length) => (span(length), String::new()),
            Edit::Repeat { length, times } => (span(length), pieces[span(length)].concat().repeat(times)),
            Edit::Truncate => (span(usize::MAX), String::new()),
        };
        pieces.splice(span, [text]);
    }
    pieces.concat()
}
