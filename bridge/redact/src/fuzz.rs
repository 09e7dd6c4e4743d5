use serde_json::{Value, json};
use tabwire_fuzz::fuzz;

use super::Redactor;

const SAMPLES: &[&str] = &[
    r#"{"user":"ann","password":"a1b2c3d4","otp":123456,"api_keys":["k1k1k1k1"],"b":"{\"token\":\"t\"}"}"#,
    "GET /cb?code=4f9a8b7c6d5e4f3a2b1c&access_token=abc#to=%3Ftoken%3Dabc%26b postgres://app:s3cret@db",
    "Authorization: Bearer 9f8e7d6c\nSet-Cookie: sid=abc; Path=/\r\nname=\"password\"\r\n\r\nabc\r\n",
    r#"<input value="abc" type="password"><meta name=csrf-token content=x1> DB_PASSWORD=pg password: 'x'"#,
    "run --password x -pab mysql -pcd curl -u a:b a:c@tcp(h) │ token │ a1b2c3d4 │ card[number]=4111+1111+1111+1111",
    "<a:Password T=\"x\"><![CDATA[ab]]></a:Password><key>secret</key><string>c</string>\n- name: PASS\n  value: d;Pwd=e;",
    "",
];
const TOKENS: &str = "password|token|key|key=|token=|token:|Cookie: |Authorization|Bearer |<input |a=|type=|value=|\\\"|:|=|&|?\
    |%3D|%26|%|[|]|{|}|,|;|\r\n\r\n|://|@|a1b2c3d4|x|1234|…|eyJhbGciOiJIUzI1NiJ9.e30|[redacted:|&quot;|PRIVATE KEY-----\
    |<|>|</|--| -p|@tcp(|│| is |card=|pin|value|-|.|4111";

#[test]
fn a_second_pass_changes_nothing() {
    fuzz(SAMPLES, TOKENS, |text| {
        let redactor = Redactor::new([7; 16]);
        let once = redactor.text(text);
        assert_eq!(redactor.text(&once), once);
    });
}

#[test]
fn json_stays_well_formed() {
    fuzz(SAMPLES, TOKENS, |text| {
        let json = json!({ "note": text, "inner": json!({ "token": text }).to_string() }).to_string();
        let redacted = Redactor::new([7; 16]).text(&json).into_owned();
        serde_json::from_str::<Value>(&redacted).expect(&redacted);
    });
}

#[test]
fn a_planted_secret_never_survives() {
    const SECRET: &str = "Zq7Planted9Zq";
    let forms = [r#"{"password":"§"}"#, "/a?api_key=§&b", "Authorization: Bearer §", "Cookie: sid=§", "db://u:§@h"];
    fuzz(SAMPLES, TOKENS, |text| {
        let planted = forms[text.len() % forms.len()].replace('§', SECRET);
        let redactor = Redactor::new([7; 16]);
        let redacted = redactor.text(&format!("{text}\n{planted}\n{text}")).into_owned();
        assert!(!redacted.contains(SECRET), "{redacted}");
        // Once it is known, it needs no name.
        redactor.text(&planted);
        let redacted = redactor.text(&format!("{text} {SECRET}")).into_owned();
        assert!(!redacted.contains(SECRET), "{redacted}");
    });
}
