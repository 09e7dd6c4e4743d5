use proptest::{prelude::*, test_runner::RngSeed};
use regex::Regex;
use serde_json::{Value, json};

use super::Redactor;

/// Claims `{"sub":"7","exp":1800000000}`.
const JWT: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI3IiwiZXhwIjoxODAwMDAwMDAwfQ.c2lnbmF0dXJlLW9mLWEtdGVzdA";

fn redactor() -> Redactor {
    Redactor::new([7; 16])
}

/// With each mark shortened to its kind, like `‹token›`.
fn brief(redacted: &str) -> String {
    static MARK: std::sync::LazyLock<Regex> =
        std::sync::LazyLock::new(|| Regex::new(r"\[redacted:([a-z]+)[^\]]*\]").unwrap());
    MARK.replace_all(redacted, "‹$1›").into_owned()
}

#[test]
fn secrets_in_text_become_marks() {
    let vendor_key = format!("sk_{}_{}", "test", "Ab1".repeat(8));
    let pem = format!("-----BEGIN {0}-----\n{1}\n-----END {0}-----", "PRIVATE KEY", "MIIab+/9".repeat(8));
    for (text, expected) in [
        (r#"{"user":"ann","password":"correct horse"}"#, r#"{"user":"ann","password":"‹password›"}"#),
        (r#"{"newPassword": "a\"b\\", "n": 1}"#, r#"{"newPassword": "‹password›", "n": 1}"#),
        (r#"{"body":"{\"api_key\":\"k\\\"1\",\"a\":1}"}"#, r#"{"body":"{\"api_key\":\"‹key›\",\"a\":1}"}"#),
        (r#"{"password":"my weak spot"}"#, r#"{"password":"‹password›"}"#),
        (r#"{"otp":123456,"token":17}"#, r#"{"otp":"‹password›","token":17}"#),
        (r#"{"password":"was cut he"#, r#"{"password":"‹password›"#),
        (r#"[{"name":"password","value":"letmein"}]"#, r#"[{"name":"password","value":"‹password›"}]"#),
        (r#"{"token":{"value":"tk1x9z"}}"#, r#"{"token":{"value":"‹token›"}}"#),
        (r#"{"api_keys":["k1k1k1k1","k2k2k2k2"]}"#, r#"{"api_keys":["‹token›","‹token›"]}"#),
        ("{ password: 'letmein', user: 'ann' }", "{ password: '‹password›', user: 'ann' }"),
        ("user=ann&password=p%40ss+word&next=%2F", "user=ann&password=‹password›&next=%2F"),
        ("user%5Bpassword%5D=abc&user[password]=def", "user%5Bpassword%5D=‹password›&user[password]=‹password›"),
        ("password=wrong&user=ann", "password=‹password›&user=ann"),
        (
            "/cb?page=2&access_token=abc#id_token=def&state=1",
            "/cb?page=2&access_token=‹token›#id_token=‹token›&state=1",
        ),
        ("/cb?code=4f9a8b7c6d5e4f3a2b1c&sig=short", "/cb?code=‹token›&sig=short"),
        ("/go?to=%2Fa%3Ftoken%3Dabc%26b%3D1", "/go?to=%2Fa%3Ftoken%3D‹token›%26b%3D1"),
        ("at f (http://x/a.js?token=abc1:10:5)", "at f (http://x/a.js?token=‹token›:10:5)"),
        ("postgres://app:s3cret@db:5432/shop", "postgres://app:‹password›@db:5432/shop"),
        ("Authorization: Basic YW5uOmFiYw==\nHost: x", "Authorization: Basic ‹token›\nHost: x"),
        ("curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: Bearer ‹token›' x"),
        ("sent Bearer 9f8e7d6c.", "sent Bearer ‹token›."),
        ("Cookie: theme=dark; sid=abc; _ga=GA1.2.345678901234", "Cookie: theme=dark; sid=‹token›; _ga=‹cookie›"),
        (
            "Set-Cookie: session=abc; Path=/long/path/here; HttpOnly",
            "Set-Cookie: session=‹token›; Path=/long/path/here; HttpOnly",
        ),
        ("DB_PASSWORD=postgres npm start", "DB_PASSWORD=‹password› npm start"),
        ("export AWS_SECRET_ACCESS_KEY=\"ab/cd+ef\"", "export AWS_SECRET_ACCESS_KEY=\"‹key›\""),
        ("password: hunter2, retrying", "password: ‹password›, retrying"),
        ("Parameters: {\"password\"=>\"abc\"}", "Parameters: {\"password\"=>\"‹password›\"}"),
        ("form-data; name=\"password\"\r\n\r\nabc\r\n--x", "form-data; name=\"password\"\r\n\r\n‹password›\r\n--x"),
        (r#"<input value="abc" type="password">"#, r#"<input value="‹password›" type="password">"#),
        (r#"<meta name="csrf-token" content="abc">"#, r#"<meta name="csrf-token" content="‹token›">"#),
        ("data-p=\"{&quot;token&quot;:&quot;a1b2c3&quot;}\"", "data-p=\"{&quot;token&quot;:&quot;‹token›&quot;}\""),
        (&format!("got {JWT}, and {vendor_key}"), "got ‹jwt›, and ‹key›"),
        (&format!("task-{vendor_key} PRIVATE KEY-----{}", &JWT[..24]), "task-‹key› PRIVATE KEY-----‹jwt›"),
        (&format!(r#"{{"token":"{0}"}} ?token={0}"#, "a1".repeat(6000)), r#"{"token":"‹token›"} ?token=‹token›"#),
        (&pem, "-----BEGIN PRIVATE KEY-----‹key›-----END PRIVATE KEY-----"),
    ] {
        let redactor = redactor();
        let redacted = redactor.text(text);
        assert_eq!(brief(&redacted), expected);
        assert_eq!(redactor.text(&redacted), redacted, "a second pass");
    }
}

#[test]
fn ordinary_text_stays() {
    let redactor = redactor();
    for text in [
        "const token = getToken(); const password = form.password.value;",
        "function login(password: string, token?: Token) { return { token: res.data.token2, apiKey: API_KEY }; }",
        "if (token === 'x' || password == other) setToken(token => token + 1)",
        r#"<Login token={token} type={show ? "password" : "text"} onPassword={(e) => set(e)} />"#,
        r#"console.log("token:", token, "password: " + password)"#,
        "fetch(`/api?token=${token}`, { credentials: 'include', headers: { Authorization: `Bearer ${token}` } })",
        "e.token=t;n.password=r",
        r#"["<input type=password value=","kept"]"#,
        r#"{"cut":"{\"password\":","next":"kept"}"#,
        "Invalid password. Unexpected token: '<'. Unexpected token '<' in JSON. Invalid token: expired",
        r#"{"max_tokens":5,"token_type":"bearer","tokens":["a","b"],"nextPageToken":"Cg8xMjM0NTY3ODk","token":null}"#,
        r#"{"errors":{"password":["is too short"],"token":"Token has expired","secret":""},"label":"Password:"}"#,
        r#"{"id":"3f2b8c1e-9d4a-4f6b-8a7c-5e1d2c3b4a59","key":"9b74c9897bac770ffc029102a200c5de","code":"E1234567"}"#,
        "Authorization: Bearer undefined\nAuthorization: Bearer \nCookie: theme=dark",
        "commit da39a3ee5e6b4b0d3255bfef95601890afd80709 max_tokens: 5 sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=",
        "http://localhost:5173/@vite/client http://[::1]:80/a@b /items?key=name&code=404&token=&sort=key",
        r#"<div class="sk-fading-circle-12 task-a1b2c3d4e5f6a7b8c9d0"><input type="checkbox" name="show-password" value="on">"#,
        "//# sourceMappingURL=data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbXX0=",
        "PWD=/home/ann2 npm_config_user_agent=npm/10 npm_lifecycle_event=dev author: ann42x bypass=true",
        "the bearer of news; at verifyToken (src/auth/token.ts:12:34); src/password:12:3456",
    ] {
        assert_eq!(redactor.text(text), text);
    }
}

#[test]
fn a_secret_after_a_flood_of_names_is_found() {
    for unit in ["key=", "cookie: ", "<input a=", "sk-"] {
        let flood = unit.repeat(20_000 / unit.len());
        assert!(brief(&redactor().text(&format!("{flood}\n?token=abc"))).ends_with("?token=‹token›"), "{unit}");
    }
}

#[test]
fn values_are_redacted_by_key_label_and_content() {
    let mut value = json!([
        "seen before its name: tk-9d8c7b6a",
        { "headers": { "Authorization": "Bearer tk-9d8c7b6a", "X-Api-Key": "k", "accept": "*/*" } },
        ["token:", "a1b2c3d4", "Password:", "letmein", "Unexpected token", "<"],
        ["username", "password", "email"],
        { "name": "password", "value": "abc" },
        { JWT: true, "cvv": 1234, "password": { "minLength": 8, "message": "Too short" } },
    ]);
    redactor().value(&mut value);
    let expected = json!([
        "seen before its name: ‹token›",
        { "headers": { "Authorization": "Bearer ‹token›", "X-Api-Key": "‹key›", "accept": "*/*" } },
        ["token:", "‹token›", "Password:", "‹password›", "Unexpected token", "<"],
        ["username", "password", "email"],
        { "name": "password", "value": "‹password›" },
        { "‹jwt›": true, "cvv": "‹password›", "password": { "minLength": 8, "message": "Too short" } },
    ]);
    assert_eq!(brief(&value.to_string()), expected.to_string());
}

#[test]
fn a_mark_tells_length_and_expiry_and_depends_on_the_key() {
    let mark = redactor().mark("token", JWT);
    let pattern = format!(r"^\[redacted:jwt:{}ch:[0-9a-f]{{6}}:exp-2027-01-15T08:00:00Z\]$", JWT.len());
    assert!(Regex::new(&pattern).unwrap().is_match(&mark), "{mark}");
    assert_ne!(Redactor::new([8; 16]).mark("token", JWT), mark);
}

#[test]
fn a_common_word_as_a_password_is_not_looked_for() {
    let redactor = redactor();
    for password in ["password", "123456", "test12"] {
        redactor.mark("password", password);
    }
    let text = "Invalid password for order 123456 in latest123";
    assert_eq!(redactor.text(text), text);
}

#[test]
fn only_the_newest_secrets_are_remembered() {
    let redactor = redactor();
    for number in 0..1100 {
        redactor.text(&format!("?access_token=tk{number:08}"));
    }
    let text = "tk00000000 tk00001099";
    redactor.rewrite_stored(|new| {
        assert!(new.occur_in("tk00000000") && !new.occur_in("tk00001100"));
        assert_eq!(brief(&redactor.text(text)), "‹token› ‹token›", "nothing is forgotten before the rewrite");
    });
    assert_eq!(brief(&redactor.text(text)), "tk00000000 ‹token›");
}

#[test]
fn nothing_changes_while_it_is_off() {
    let redactor = redactor();
    redactor.set_enabled(false);
    let mut value = json!({ "password": "abc", "note": JWT });
    redactor.value(&mut value);
    assert_eq!((value, redactor.mark("token", "abc")), (json!({ "password": "abc", "note": JWT }), "abc".into()));
}

/// Text made of the pieces that the scanner reacts to.
fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = "password|token|Cookie|Authorization|key|Bearer |<input |type=|value=|\"|'|\\|:|=| |&|?|%3D|%26|%|[|]|{|}|,|;\
        |\n|\r\n\r\n|://|@|a1b2c3d4|x|1234|😀|é|…|eyJhbGciOiJIUzI1NiJ9.e30|[redacted:|&quot;|name|n";
    prop::collection::vec(prop::sample::select(pieces.split('|').collect::<Vec<_>>()), 0..24).prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_can_be_cut_anywhere(text in tricky_text(), limit in 0..80usize) {
        let redactor = redactor();
        let start = redactor.prefix(&text, limit);
        prop_assert!(redactor.text(&text).starts_with(&*start));
    }

    #[test]
    fn json_stays_well_formed(key in tricky_text(), text in tricky_text()) {
        let json = json!({ &key: text, "list": [text, key], "inner": json!({ &key: text }).to_string() }).to_string();
        let redacted = redactor().text(&json).into_owned();
        prop_assert!(serde_json::from_str::<Value>(&redacted).is_ok(), "{json} became {redacted}");
    }

    #[test]
    fn a_secret_has_one_mark_wherever_it_stands(secret in "[a-z][0-9][A-Za-z0-9 \"&@+/é\\\\]{4,30}[a-z]") {
        let redactor = redactor();
        let form = url::form_urlencoded::Serializer::new(String::new()).append_pair("password", &secret).finish();
        let in_form = redactor.text(&form).into_owned();
        let mark = in_form.strip_prefix("password=").unwrap();
        prop_assert_eq!(redactor.mark("token", &secret), mark);
        for name in ["password", "note"] {
            let [json, expected] = [&secret, mark].map(|value| json!({ name: value }).to_string());
            prop_assert_eq!(redactor.text(&json), expected);
        }
        prop_assert_eq!(redactor.text(&format!("tried {secret} twice")).into_owned(), format!("tried {mark} twice"));
    }

    #[test]
    fn no_cut_leaves_the_start_of_a_secret(limit in 0..120usize) {
        let redactor = redactor();
        let text = format!("😀 {JWT} and so on");
        prop_assert!(!redactor.prefix(&text, limit).contains("eyJ"));
        let cut_elsewhere = format!("{}…", &JWT[..(limit + 6).min(JWT.len())]);
        prop_assert!(!redactor.text(&cut_elsewhere).contains("eyJ"));
    }
}
