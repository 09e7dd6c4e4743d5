//! Every reply leaves through here. It is redacted before it is cut, so that no cut leaves half of a secret behind.

use serde_json::Value;
use tabwire_protocol::control::{Block, ToolOutput};
use tabwire_redact::{
    Redactor,
    text::{cut, one_line},
};

use super::{
    format::paging::{Order, Paging},
    info::Effect,
    reply::{BODY_LIMIT, Body, Part, REPLY_LIMIT, Reply},
};

/// Room for the last block, which says what was left out.
const NOTICE_LIMIT: usize = 500;
const LONGEST_NOTE: usize = 2000;

impl Reply {
    pub fn into_output(self, redactor: &Redactor, effect: Effect) -> ToolOutput {
        let limit = self.body_limit;
        let safe_line = |line: &str, max: usize| cut(&one_line(&redactor.text(line)), max).into_owned();
        let mut notices: Vec<String> = self.left_out.iter().map(|notice| safe_line(notice, NOTICE_LIMIT / 2)).collect();
        let mut values_were_cut = false;
        let mut safe_json = |mut value: Value, max: usize| {
            redactor.value(&mut value);
            let (json, was_cut) = fitted_json(&mut value, max);
            values_were_cut |= was_cut;
            json
        };

        let body = match self.body {
            Body::Prepared(text) => cut(&text, limit).into_owned(),
            Body::Json(value) => safe_json(value, limit),
            Body::Items(items, part) => {
                let (json, shown) = joined(items.into_iter().map(|item| safe_json(item, limit - 2)), ',', limit - 2);
                notices.extend(rest_notice(part, shown, "items", effect));
                format!("[{json}]")
            }
            Body::Lines(lines, part) => {
                let (text, shown) = joined(lines.iter().map(|line| safe_line(line, limit)), '\n', limit);
                notices.extend(rest_notice(part, shown, "lines", effect));
                text
            }
        };
        let room = limit + (REPLY_LIMIT - BODY_LIMIT) - NOTICE_LIMIT - body.len();
        let (notes, shown) = joined(self.notes.iter().map(|note| safe_line(note, LONGEST_NOTE.min(room))), '\n', room);
        if shown < self.notes.len() {
            let way = if effect == Effect::Reads {
                "Ask for less to see them."
            } else {
                "get_timeline has all that happened."
            };
            notices.push(format!("{} more lines were left out. {way}", self.notes.len() - shown));
        }
        if values_were_cut {
            notices.push("Long values were cut, at each …. Ask for a smaller part to see more of them.".into());
        }

        let text = |text: String| (!text.is_empty()).then_some(Block::Text { text });
        let images = self.images.into_iter().map(|(data, mime_type)| Block::Image { data, mime_type });
        let blocks = [body, notes].into_iter().filter_map(text).chain(images).chain(text(notices.join(" ")));
        ToolOutput { blocks: blocks.collect(), is_error: self.is_error }
    }
}

/// As many of the pieces as fit, and how many that is.
fn joined(pieces: impl Iterator<Item = String>, separator: char, limit: usize) -> (String, usize) {
    let (mut text, mut count) = (String::new(), 0);
    for piece in pieces {
        if count > 0 {
            if text.len() + 1 + piece.len() > limit {
                break;
            }
            text.push(separator);
        }
        text += &piece;
        count += 1;
    }
    (text, count)
}

fn rest_notice(Part { first, total }: Part, shown: usize, unit: &str, effect: Effect) -> Option<String> {
    let paging = Paging { offset: first, shown, total, unit };
    paging.notice(if effect == Effect::Reads { Order::Sequence } else { Order::Unrepeatable })
}

/// Compact JSON of at most `limit` bytes, and whether that took a cut.
fn fitted_json(value: &mut Value, limit: usize) -> (String, bool) {
    let mut json = value.to_string();
    let was_cut = json.len() > limit;
    let mut longest = limit;
    while json.len() > limit {
        longest = longest * 2 / 3;
        shorten(value, longest);
        json = value.to_string();
    }
    (json, was_cut)
}

/// Cuts each string to `longest` bytes, and each list and object in proportion.
fn shorten(value: &mut Value, longest: usize) {
    match value {
        _ if longest == 0 => *value = "…".into(),
        Value::String(text) if text.len() > longest => *text = cut(text, longest.max(40)).into_owned(),
        Value::Array(items) => {
            if items.len() > longest / 4 + 1 {
                items.truncate(longest / 4);
                items.push("…".into());
            }
            items.iter_mut().for_each(|item| shorten(item, longest));
        }
        Value::Object(fields) => {
            let count = fields.len();
            let mut kept = 0..longest / 2;
            fields.retain(|name, _| name.len() <= longest.max(40) && kept.next().is_some());
            if fields.len() < count {
                fields.insert("…".into(), "…".into());
            }
            fields.values_mut().for_each(|field| shorten(field, longest));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;
    use tabwire_fuzz::fuzz;

    use super::*;

    fn texts(reply: Reply) -> Vec<String> {
        let blocks = reply.into_output(&Redactor::new([0; 16]), Effect::Reads).blocks.into_iter();
        blocks.filter_map(|block| if let Block::Text { text } = block { Some(text) } else { None }).collect()
    }

    fn long_text() -> impl Strategy<Value = String> {
        ("[a😀\"\n\u{1}é ]{1,4}", prop_oneof![0..40usize, 0..9000usize]).prop_map(|(unit, times)| unit.repeat(times))
    }

    fn any_json() -> impl Strategy<Value = Value> {
        long_text().prop_map(Value::from).prop_recursive(2, 12, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
                prop::collection::vec((long_text(), inner), 0..4).prop_map(|fields| fields.into_iter().collect()),
            ]
        })
    }

    #[test]
    fn following_the_offsets_gives_each_item_once() {
        let all: Vec<Value> = (0..3000).map(|row| json!({ "row": row, "text": "😀".repeat(row % 9) })).collect();
        let mut seen: Vec<Value> = Vec::new();
        loop {
            let blocks = texts(Reply::items(all[seen.len()..].to_vec(), Part { first: seen.len(), total: all.len() }));
            seen.extend(serde_json::from_str::<Vec<Value>>(&blocks[0]).unwrap());
            match blocks.get(1) {
                Some(notice) => assert!(notice.contains(&format!("of 3000; offset={} ", seen.len())), "{notice}"),
                None => break,
            }
        }
        assert_eq!(seen, all);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_reply_fits_and_stays_well_formed(value in any_json(), notes in prop::collection::vec(long_text(), 0..20)) {
            let was_too_large = value.to_string().len() > BODY_LIMIT;
            let blocks = texts(Reply::json(value).notes(notes.clone()));
            prop_assert!(blocks.iter().map(String::len).sum::<usize>() <= REPLY_LIMIT);
            prop_assert!(serde_json::from_str::<Value>(&blocks[0]).is_ok());
            prop_assert_eq!(blocks.last().unwrap().contains("Long values were cut"), was_too_large);
            prop_assert!(blocks.get(1).map_or(0, |block| block.lines().count()) <= notes.len().max(1));
        }
    }

    #[test]
    fn fuzz_replies() {
        let samples = [r#"{"a":["b",{"password":"c"}],"d":"e"}"#];
        fuzz(&samples, r#"[|]|[],|{"a":|}|1,|"a",|\n|\u0001|token=a&|…"#, |text| {
            let value = serde_json::from_str(text).unwrap_or_else(|_| json!({ "text": [text], text: 1 }));
            let blocks = texts(Reply::items(vec![value], Part { first: 0, total: 2 }).note(text));
            assert!(blocks.iter().map(String::len).sum::<usize>() <= REPLY_LIMIT);
            serde_json::from_str::<Value>(&blocks[0]).unwrap();
            assert!(blocks[1..].iter().all(|block| !block.contains(char::is_control)));
        });
    }
}
