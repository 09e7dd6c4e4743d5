use std::sync::Arc;

use serde_json::json;
use tabwire_fuzz::fuzz;
use tabwire_journal::{Journal, Source};
use tabwire_redact::Redactors;

use crate::tools::format::{har, timeline};

#[test]
fn any_event_is_capped_and_makes_one_line() {
    let samples = [
        r#"{"ts":1,"event":{"type":"console","level":"error","args":["token: a1b2c3d4",{"a":[1]}],"stack":"s"}}"#,
        r#"{"ts":1,"event":{"type":"http","id":"r","method":"GET","url":"http://a/b?c=d","status":500,"duration":1,"requestHeaders":{"cookie":"a=b"},"responseBody":"[1]"}}"#,
        r#"{"ts":1,"event":{"type":"custom","level":"info","text":"a…[truncated from 9]","data":{"password":1234}}}"#,
    ];
    fuzz(&samples, r#"\n|\u2028|[|]|{"a":|}|1,|[],|null|…[truncated from |password=x&|token|\"|a|%"#, |text| {
        let log = json!({ "type": "console", "level": "log", "args": [text, { text: text }] });
        let as_content = json!({ "ts": 1, "event": log }).to_string();
        let journal = Journal::new(Arc::new(Redactors::new([0; 16], || {})));
        for event in [text, &as_content] {
            let batch = format!(r#"{{"document":"{}","seq":1,"events":[{event}],"dropped":{{}}}}"#, event.len());
            let Ok(batch) = serde_json::from_str(&batch) else { continue };
            for entry in journal.record_batch(&Source::Tab("t".into()), batch) {
                let mut record = json!(entry.event);
                assert!(record.to_string().len() < 100 << 10);
                let line = timeline::of(&entry, "http://a");
                assert!(line.len() < 4000 && !line.contains(|it: char| it.is_control() || it == '\u{2028}'), "{line}");
                if record["type"] == "http" {
                    record["ts"] = entry.ts.into();
                    let archive = har::log([record].into_iter()).unwrap();
                    assert!(archive["log"]["entries"][0]["startedDateTime"].is_string());
                }
            }
        }
    });
}
