use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::*;

fn journal() -> Journal {
    Journal::new(Arc::new(Redactors::new([0; 16], || {})))
}

fn tab(id: impl ToString) -> Source {
    Source::Tab(id.to_string())
}

fn event(value: Value) -> Event {
    serde_json::from_value(value).unwrap()
}

fn log(level: &str, arg: impl Into<Value>) -> Value {
    json!({ "type": "console", "level": level, "args": [arg.into()] })
}

fn batch(seq: u64, events: Value, dropped: Value) -> Batch {
    serde_json::from_str(&json!({ "document": "d", "seq": seq, "events": events, "dropped": dropped }).to_string())
        .unwrap()
}

#[test]
fn a_batch_counts_once_and_without_its_malformed_parts() {
    let journal = journal();
    let events =
        json!([{ "ts": 1, "event": log("log", 1) }, null, { "ts": -1 }, { "ts": 2, "event": log("error", 2) }]);
    let dropped = json!({ "console": 5, "console:error": 2, "no such ring": 9 });
    assert_eq!(journal.record_batch(&tab(1), batch(1, events.clone(), dropped.clone())).len(), 2);
    assert_eq!(journal.record_batch(&tab(1), batch(1, events, dropped)).len(), 0);
    assert_eq!(journal.dropped(&tab(1), 0, |_| true), 7);
    assert_eq!(journal.dropped(&tab(1), 0, |ring| ring.kind == Kind::Error), 2);
    assert_eq!(journal.dropped(&tab(1), 3, |_| true), 0);
}

#[test]
fn what_a_page_dropped_is_counted_in_the_ring_that_it_was_bound_for() {
    let journal = journal();
    let dropped = json!({ "http:200": 1, "http:aborted": 2, "http:404": 10, "http:error": 20 });
    journal.record_batch(&tab(1), batch(1, json!([]), dropped));
    assert_eq!([false, true].map(|failed| journal.dropped(&tab(1), 0, |ring| ring.failed == failed)), [3, 30]);
}

#[test]
fn a_request_is_one_entry_from_start_to_end() {
    let journal = journal();
    let request = |status: Value, duration: Value| {
        event(json!({ "type": "http", "id": "r", "status": status, "duration": duration }))
    };
    journal.record(&tab(1), 10, request(Value::Null, Value::Null));
    journal.record(&tab(1), 10, event(log("log", "meanwhile")));
    let cursor = journal.cursor();
    journal.record(&tab(1), 20, request(500.into(), Value::Null));
    journal.record(&tab(1), 30, request(500.into(), 3.into()));
    assert!(journal.record(&tab(1), 40, request(Value::Null, Value::Null)).is_none());

    let kept: Vec<_> =
        journal.since(&tab(1), 0).iter().map(|entry| (entry.ts, entry.ring().kind, entry.is_failure())).collect();
    assert_eq!(kept, [(10, Kind::Http, true), (10, Kind::Console, false)]);
    assert_eq!((journal.since(&tab(1), cursor).len(), journal.error_count(&tab(1))), (1, 1));
}

#[test]
fn when_memory_is_full_the_largest_tab_loses_its_oldest_and_keeps_its_errors() {
    let journal = journal();
    let mut state = journal.state.lock();
    for (source, level, bytes) in [("small", "log", 1 << 20), ("large", "error", 1 << 20)] {
        state.insert(&tab(source), 0, event(log(level, 0)), bytes);
    }
    for ts in 1..=50 {
        state.insert(&tab("large"), ts, event(log("log", 0)), 1 << 20);
        state.make_room();
    }
    drop(state);
    let times: Vec<_> = journal.since(&tab("large"), 0).iter().map(|entry| entry.ts).collect();
    assert_eq!(times, [0].into_iter().chain(5..=50).collect::<Vec<_>>());
    assert_eq!((journal.dropped(&tab("large"), 0, |_| true), journal.since(&tab("small"), 0).len()), (4, 1));
}

#[test]
fn the_idlest_source_makes_way() {
    let journal = journal();
    for id in (0..MAX_SOURCES).chain([0, MAX_SOURCES]) {
        journal.record(&tab(id), 0, event(log("log", 0)));
    }
    assert_eq!([0, 1, 2].map(|id| journal.since(&tab(id), 0).len()), [2, 0, 1]);
}

#[test]
fn every_part_of_an_event_is_capped() {
    let long = "😀".repeat(20_000);
    let many: serde_json::Map<_, _> = (0..3000).map(|key| (key.to_string(), "value".into())).collect();
    for oversized in [
        json!({ "type": "console", "level": "log", "args": [long, many], "stack": long, "caller": long, "component": long }),
        json!({ "type": "console", "level": "log", "args": [{ &long: 1 }, vec![vec![0; 100]; 100]] }),
        json!({ "type": "http", "id": long, "method": long, "url": long, "error": long, "caller": long, "responseBody": long,
            "requestHeaders": many, "responseHeaders": { &long: "", "a": long } }),
        json!({ "type": "navigation", "url": long, "how": "load" }),
        json!({ "type": "custom", "level": "info", "text": long, "data": many }),
        json!({ "type": "build", "kind": "update", "reload": false, "files": vec![&long; 30] }),
        json!({ "type": "interaction", "kind": "input", "target": long, "label": long, "value": long }),
        json!({ "type": "websocket", "kind": "frame", "direction": "sent", "url": long, "payload": long }),
    ] {
        let entry = journal().record(&tab(1), 0, event(oversized)).unwrap();
        let size = json!(entry.event).to_string().len();
        assert!(size < 36 << 10 && entry.bytes > size / 2, "{size} bytes, counted as {}", entry.bytes);
    }
}

#[test]
fn a_secret_across_the_cap_is_marked_whole() {
    let redactor = Redactor::new([0; 16]);
    let body = format!("{} password=across-the-cap {}", "x".repeat(BODY_BYTES - 15), "y".repeat(500));
    let request = event(json!({ "type": "http", "requestBody": body }));
    let entry = journal().record(&tab(1), 0, request).unwrap();
    let ending = format!(" password={}{CUT}{}]", redactor.mark("password", "across-the-cap"), body.len());
    assert!(json!(entry.event)["requestBody"].as_str().unwrap().ends_with(&ending));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_ring_keeps_its_newest_and_counts_the_rest(runs in prop::collection::vec((any::<bool>(), 0..900usize), 1..6), cursor in 0..3000u64) {
        let journal = journal();
        let failures: Vec<bool> = runs.into_iter().flat_map(|(failed, count)| vec![failed; count]).collect();
        for (ts, failed) in (1..).zip(&failures) {
            journal.record(&tab(1), ts, event(log(if *failed { "error" } else { "log" }, 0)));
        }
        for failed in [false, true] {
            let all: Vec<u64> = (1..).zip(&failures).filter(|(_, it)| **it == failed).map(|(ts, _)| ts).collect();
            let (dropped, kept) = all.split_at(all.len().saturating_sub(RING_SIZE));
            let since = journal.since(&tab(1), cursor);
            let times: Vec<_> = since.iter().filter(|entry| entry.is_failure() == failed).map(|entry| entry.ts).collect();
            prop_assert_eq!(times, kept.iter().copied().filter(|ts| *ts > cursor).collect::<Vec<_>>());
            prop_assert_eq!(journal.dropped(&tab(1), 0, |ring| ring.failed == failed), dropped.len() as u64);
        }
    }
}

#[test]
fn a_rewrite_keeps_an_entrys_place_and_leaves_other_projects_alone() {
    let journal = journal();
    let redactor = journal.redactors.of(Some("/shop".as_ref()));
    journal.set_redactor(&tab("shop"), redactor.clone());
    for source in [tab("shop"), tab("other")] {
        journal.record(&source, 1, event(log("error", "using 9f8e7d6c5b4a")));
        journal.record(&source, 1, event(log("error", "later")));
    }
    let (cursor, mark) = (journal.cursor(), redactor.mark("key", "9f8e7d6c5b4a"));
    redactor.rewrite_stored(|secrets| journal.rewrite(&redactor, secrets));

    let texts =
        |id| Vec::from_iter(journal.since(&tab(id), 0).iter().map(|entry| json!(entry.event)["args"][0].clone()));
    assert_eq!(texts("shop"), [format!("using {mark}"), "later".into()]);
    assert_eq!(texts("other"), ["using 9f8e7d6c5b4a", "later"]);
    assert_eq!((journal.since(&tab("shop"), cursor).len(), journal.error_count(&tab("shop"))), (0, 2));
}
