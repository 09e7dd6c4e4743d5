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
    let net = json!({ "changes": [change("added", "status", "Deleted")], "continuesChanges": true });
    tab.answer("perform", performed(effects(net)));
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

/// The report of a click with these effects.
async fn click_report(tab: &FakeTab, overrides: Value) -> String {
    tab.answer("perform", performed(effects(overrides)));
    let reply = tab.call("click", json!({ "selector": "#save" })).await;
    reply.split_once('\n').unwrap().1.into()
}

const ALL_CLEAR: &str = "nothing changed\nno errors logged";

fn error(text: &str) -> Value {
    json!({ "type": "console", "level": "error", "args": [text] })
}

fn request(status: Value) -> Value {
    let url = "http://localhost:1/save";
    json!({ "type": "http", "id": "1", "method": "PUT", "url": url, "status": status, "requestHeaders": {}, "responseHeaders": {} })
}

fn printed(text: &str) -> Value {
    let is_error = text.contains("Error");
    json!({ "type": "process", "kind": "line", "process": "dev", "stream": "stderr", "text": text, "isError": is_error })
}

fn loaded(how: &str) -> Value {
    json!({ "type": "navigation", "url": "http://localhost:1/", "how": how })
}

#[tokio::test]
async fn no_failure_of_any_kind_ends_in_no_errors_logged() {
    let tab = FakeTab::new();
    tab.log_during("perform", vec![request(json!(500))]);
    assert_eq!(click_report(&tab, json!({})).await, "PUT /save 500\nnothing changed");
    tab.log(printed("KeyError: 'total'"));
    assert_eq!(click_report(&tab, json!({})).await, "dev server printed \"KeyError: 'total'\"\nnothing changed");
    tab.log(json!({ "type": "build", "kind": "error", "message": "bad token" }));
    let report = click_report(&tab, json!({})).await;
    assert_eq!(report, "build error, so the page runs older code: \"bad token\"\nnothing changed");
    assert_eq!(click_report(&tab, json!({})).await, ALL_CLEAR);
}

#[tokio::test]
async fn failures_after_a_reply_are_told_once_in_the_next() {
    let tab = FakeTab::new();
    tab.log(error("before the agent came"));
    tab.log_during("perform", vec![request(Value::Null)]);
    assert_eq!(click_report(&tab, json!({})).await, ALL_CLEAR);
    tab.log(request(json!(503)));
    tab.log(error("late"));
    let report = click_report(&tab, json!({})).await;
    assert_eq!(report, "before this action: PUT /save 503\nbefore this action: error \"late\"\nnothing changed");
    tab.log(request(json!(503)));
    assert_eq!(click_report(&tab, json!({})).await, ALL_CLEAR);
}

#[tokio::test]
async fn errors_from_before_a_reload_or_restart_are_not_told_as_current() {
    let tab = FakeTab::new();
    click_report(&tab, json!({})).await;
    tab.log(json!({ "type": "build", "kind": "error", "message": "bad token" }));
    tab.log(printed("SyntaxError: bad token"));
    tab.log_during("perform", vec![loaded("reload")]);
    assert_eq!(click_report(&tab, json!({})).await, ALL_CLEAR);

    let left_out = |errors| format!("left out: {errors} from before the code was loaded anew; see get_timeline");
    tab.log(error("old"));
    tab.log(printed("KeyError: 'total'"));
    tab.log(loaded("reload"));
    assert_eq!(click_report(&tab, json!({})).await, format!("{}\n{ALL_CLEAR}", left_out("2 errors")));

    tab.log(printed("KeyError: 'total'"));
    tab.log(json!({ "type": "process", "kind": "exit", "process": "dev", "code": 0, "crashed": false }));
    tab.log(printed("ready"));
    assert_eq!(click_report(&tab, json!({})).await, format!("{}\n{ALL_CLEAR}", left_out("1 error")));
}

#[tokio::test]
async fn unfinished_work_is_named_beside_changes_and_qualifies_the_negative() {
    let tab = FakeTab::new();
    let effects = json!({ "changes": [change("added", "status", "Saving")], "deferred": ["a timer of 5000 ms"] });
    let report = click_report(&tab, effects).await;
    assert_eq!(report, "+ status \"Saving\"\nnot waited for: a timer of 5000 ms\nno errors logged yet");
}

#[tokio::test]
async fn a_download_is_something() {
    let report = click_report(&FakeTab::new(), json!({ "browserEffects": ["started a download"] })).await;
    assert_eq!(report, "started a download\nnothing else changed\nno errors logged");
}

#[tokio::test]
async fn steps_that_undo_each_other_are_not_called_nothing() {
    let tab = FakeTab::new();
    tab.answer("perform", performed(effects(json!({ "changes": [change("added", "dialog", "Sure?")] }))));
    tab.answer("perform", performed(effects(json!({ "continuesChanges": true }))));
    let click = json!({ "action": "click", "selector": "#save" });
    let reply = tab.call("act", json!({ "steps": [click, click] })).await;
    assert_eq!(reply, "{\"steps\":2}\nthe page changed, and is now as it began\nno errors logged");
}
