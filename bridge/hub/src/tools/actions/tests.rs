//! Reports, against a driver whose answers the test writes.

use serde_json::{Value, json};

use crate::tools::testing::FakeTab;

fn effects(overrides: Value) -> Value {
    let mut effects = json!({
        "changes": [], "moreChanges": 0, "dialogs": [], "notes": [], "pending": [], "deferred": [], "announcesLate": false,
    });
    effects.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    effects
}

fn change(kind: &str, subject: &str, text: &str) -> Value {
    json!({ "kind": kind, "subject": subject, "text": text, "detail": "", "count": 1 })
}

fn performed(effects: Value) -> Value {
    json!({ "target": { "tag": "button", "id": "save" }, "effects": effects })
}

#[tokio::test]
async fn a_click_that_did_nothing_says_so() {
    let tab = FakeTab::new();
    tab.answer("perform", performed(effects(json!({}))));
    let reply = tab.call("click", json!({ "selector": "#save" })).await;
    assert_eq!(reply, "{\"tag\":\"button\",\"id\":\"save\"}\nnothing changed\nno errors logged");
}

#[tokio::test]
async fn errors_come_before_changes_and_each_once() {
    let tab = FakeTab::new();
    let error = json!({ "type": "console", "level": "error", "args": ["no plan"], "method": "uncaught" });
    tab.answer("perform", performed(Value::Null));
    tab.log_during("collect_when_settled", vec![error.clone(), error]);
    tab.answer("collect_when_settled", effects(json!({ "changes": [change("added", "alert", "Failed")] })));
    let reply = tab.call("click", json!({ "selector": "#save" })).await;
    assert_eq!(reply.lines().skip(1).collect::<Vec<_>>(), ["uncaught \"no plan\" (2 times)", "+ alert \"Failed\""]);
}

#[tokio::test]
async fn work_that_outlasts_the_timeout_is_named() {
    let tab = FakeTab::new();
    tab.answer("perform", performed(Value::Null));
    tab.answer("collect_now", effects(json!({ "pending": ["GET /slow"] })));
    let reply = tab.call("click", json!({ "selector": "#save", "timeout": 1 })).await;
    assert!(reply.contains("still pending: GET /slow\nnothing changed yet"), "{reply}");
}

#[tokio::test]
async fn what_a_later_step_undoes_is_left_out() {
    let tab = FakeTab::new();
    tab.answer("perform", performed(effects(json!({ "changes": [change("added", "dialog", "Sure?")] }))));
    let closed = [change("removed", "dialog", "Sure?"), change("added", "status", "Deleted")];
    tab.answer("perform", performed(effects(json!({ "changes": closed }))));
    let click = json!({ "action": "click", "selector": "#save" });
    let reply = tab.call("act", json!({ "steps": [click, click] })).await;
    assert_eq!(reply, "{\"steps\":2}\n+ status \"Deleted\"\nno errors logged");
}

#[tokio::test]
async fn a_refusal_names_its_step_and_stops_the_rest() {
    let tab = FakeTab::new();
    tab.answer("perform", performed(effects(json!({}))));
    tab.answer(
        "perform",
        json!({ "refusal": { "reason": "It is covered.", "cover": "#veil" }, "effects": effects(json!({})) }),
    );
    let click = json!({ "action": "click", "selector": "#save" });
    let reply = tab.call("act", json!({ "steps": [click, click, click] })).await;
    assert_eq!(
        reply,
        "Step 2 of 3 (click \"#save\") failed, after step 1 was done: It is covered.\nselector of the cover: #veil"
    );
}

#[tokio::test]
async fn an_agents_steps_are_journalled_without_their_secrets() {
    let tab = FakeTab::new();
    for (value, secret) in [("Ann", false), ("1234", true)] {
        let mut answer = performed(effects(json!({})));
        answer["field"] = json!({ "value": value, "secret": secret, "outcome": "kept" });
        tab.answer("perform", answer);
        tab.call("fill", json!({ "selector": "#save", "value": value })).await;
    }
    tab.answer("sync", Value::Null);
    let timeline = tab.call("get_timeline", json!({ "types": ["action"] })).await;
    let steps: Vec<_> = timeline.lines().filter_map(|line| Some(line.split_once(": ")?.1)).collect();
    assert_eq!(steps, ["fill button#save 'Ann'\"", "fill button#save\""]);
}
