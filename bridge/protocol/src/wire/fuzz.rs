use serde_json::value::RawValue;
use tabwire_fuzz::fuzz;

use super::link::PageMessage;

#[test]
fn a_frame_is_taken_only_if_it_is_json() {
    let samples = [
        r#"{"type":"hello","url":"u","tabwire":{"tab":"t","document":"d","follows":["c"],"presence":{"url":"u","title":"\ud83d","hidden":false,"focusedAt":1}}}"#,
        r#"{"type":"batch","document":"d","seq":1,"events":[{"ts":1,"event":[[]]}],"dropped":{"console":2}}"#,
        r#"{"commandId":"1","ok":true,"value":{"a":[1]},"type":"result"}"#,
        r#"{"type":"scripts","document":"d","since":1,"loaded":[]}"#,
        r#"{"type":"panel","request":{"kind":"send","message":{"id":"m","url":"u","text":"t","elements":[],"pictures":[]}}}"#,
    ];
    for sample in samples {
        PageMessage::parse(sample).unwrap();
    }
    fuzz(&samples, r#"[|]|{"a":|}|,|null|true|"type":"batch",|hello|result|panel|\ud83d|\u0061"#, |frame| {
        if PageMessage::parse(frame).is_ok() {
            serde_json::from_str::<&RawValue>(frame).unwrap();
        }
    });
}
