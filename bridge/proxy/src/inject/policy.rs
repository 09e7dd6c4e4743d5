//! Lets the script through a Content Security Policy, and nothing else: https://www.w3.org/TR/CSP3/
//!
//! A policy that allows `'self'` or has a nonce stays as it is. A policy in a `<meta>` tag comes after the script.

use hyper::{
    HeaderMap,
    header::{CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY, HeaderValue},
};

use crate::{RESERVED_PATH, headers};

/// The first of these that a policy has decides.
const SCRIPT_DIRECTIVES: &[&str] = &["script-src-elem", "script-src", "default-src"];
const CONNECT_DIRECTIVES: &[&str] = &["connect-src", "default-src"];

/// Returns the nonce that the script's tag needs.
pub fn admit_script(headers: &mut HeaderMap, own_origin: &str, target_authority: &str) -> Option<String> {
    let mut nonce = None;
    let names = [CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY];
    for (_, header) in headers.iter_mut().filter(|(name, _)| names.contains(name)) {
        let Some(text) = headers::text_of(header) else { continue };
        let original: Vec<Policy> = text.split(',').map(Policy::parse).collect();
        let mut policies = original.clone();
        for policy in &mut policies {
            policy.mirror(target_authority, own_origin);
            policy.admit(own_origin, &mut nonce);
        }
        if policies != original {
            let text = policies.iter().map(Policy::text).collect::<Vec<_>>().join(", ");
            *header = HeaderValue::try_from(text).expect("it is made of header text");
        }
    }
    nonce
}

/// Directives, each a name and then its sources.
#[derive(Clone, PartialEq)]
struct Policy(Vec<Vec<String>>);

impl Policy {
    fn parse(text: &str) -> Self {
        let directives =
            text.split(';').map(|directive| directive.split_ascii_whitespace().map(String::from).collect());
        Self(directives.filter(|words: &Vec<_>| !words.is_empty()).collect())
    }

    fn text(&self) -> String {
        self.0.iter().map(|words| words.join(" ")).collect::<Vec<_>>().join("; ")
    }

    fn deciding(&mut self, names: &[&str]) -> Option<&mut Vec<String>> {
        let index =
            names.iter().find_map(|name| self.0.iter().position(|words| words[0].eq_ignore_ascii_case(name)))?;
        Some(&mut self.0[index])
    }

    /// What the policy allows from the target by name, the page now gets from the proxy.
    fn mirror(&mut self, target_authority: &str, own_origin: &str) {
        let twin = |source: &String| {
            let (scheme, rest) = source.split_once("://").unwrap_or(("http", source));
            let path = rest.strip_prefix(target_authority).filter(|path| path.is_empty() || path.starts_with('/'))?;
            let origin = if scheme.starts_with("ws") { socket_origin(own_origin) } else { own_origin.into() };
            Some(origin + path)
        };
        for words in self.0.iter_mut().filter(|words| !words[0].eq_ignore_ascii_case("report-uri")) {
            let twins: Vec<_> = words[1..].iter().filter_map(twin).collect();
            words.extend(twins);
        }
    }

    fn admit(&mut self, own_origin: &str, nonce: &mut Option<String>) {
        let files = format!("{own_origin}{RESERVED_PATH}/");
        if let Some(words) = self.deciding(SCRIPT_DIRECTIVES) {
            let own_nonce = words.iter().find_map(|source| nonce_in(source)).map(String::from);
            // Only here can a nonce be added safely: elsewhere it would cancel 'unsafe-inline'.
            if own_nonce.is_some() || has(words, "'strict-dynamic'") {
                let nonce = nonce.get_or_insert_with(|| own_nonce.unwrap_or_else(fresh_nonce));
                allow(words, format!("'nonce-{nonce}'"));
            } else if !allows_own_origin(words) {
                allow(words, files.clone());
            }
        }
        if let Some(words) = self.deciding(CONNECT_DIRECTIVES).filter(|words| !allows_own_origin(words)) {
            allow(words, files);
            allow(words, socket_origin(own_origin) + RESERVED_PATH);
        }
    }
}

fn socket_origin(origin: &str) -> String {
    origin.replacen("http", "ws", 1)
}

fn has(words: &[String], keyword: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(keyword))
}

fn allows_own_origin(words: &[String]) -> bool {
    has(words, "'self'") || has(words, "*")
}

fn allow(words: &mut Vec<String>, source: String) {
    words.retain(|word| !word.eq_ignore_ascii_case("'none'"));
    if !words.contains(&source) {
        words.push(source);
    }
}

fn nonce_in(source: &str) -> Option<&str> {
    let is_base64 = |value: &&str| value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_=".contains(&byte));
    source.strip_prefix("'nonce-")?.strip_suffix('\'').filter(|value| !value.is_empty()).filter(is_base64)
}

fn fresh_nonce() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    format!("{:032x}", u128::from_ne_bytes(bytes))
}

#[cfg(test)]
mod tests {
    use tabwire_fuzz::fuzz;

    use super::*;

    fn admit(policy: &'static str) -> (String, Option<String>) {
        let mut headers = HeaderMap::from_iter([(CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy))]);
        let nonce = admit_script(&mut headers, "http://p:2", "localhost:1");
        (headers[CONTENT_SECURITY_POLICY].to_str().unwrap().replace(RESERVED_PATH, "/R"), nonce)
    }

    #[test]
    fn a_policy_gains_only_what_the_script_needs() {
        for (policy, expected, nonce) in [
            ("default-src  'self';", "default-src  'self';", None),
            ("img-src 'none'", "img-src 'none'", None),
            ("script-src 'nonce-a=' 'strict-dynamic'", "script-src 'nonce-a=' 'strict-dynamic'", Some("a=")),
            (
                "script-src 'nonce-a', script-src 'nonce-b'",
                "script-src 'nonce-a', script-src 'nonce-b' 'nonce-a'",
                Some("a"),
            ),
            ("default-src 'none'", "default-src http://p:2/R/ ws://p:2/R", None),
            ("Script-Src 'unsafe-inline'", "Script-Src 'unsafe-inline' http://p:2/R/", None),
            ("script-src 'nonce-\"><b'", "script-src 'nonce-\"><b' http://p:2/R/", None),
            ("script-src 'nonce-'", "script-src 'nonce-' http://p:2/R/", None),
            ("connect-src 'self' ws://localhost:1", "connect-src 'self' ws://localhost:1 ws://p:2", None),
            ("img-src localhost:1/a/ localhost:11", "img-src localhost:1/a/ localhost:11 http://p:2/a/", None),
        ] {
            assert_eq!(admit(policy), (expected.into(), nonce.map(String::from)));
        }
    }

    #[test]
    fn strict_dynamic_with_hashes_gets_a_new_nonce_each_time() {
        let [(policy, nonce), (_, next)] = ["script-src 'sha256-a' 'strict-dynamic'"; 2].map(admit);
        assert_ne!(nonce, next);
        assert_eq!(policy, format!("script-src 'sha256-a' 'strict-dynamic' 'nonce-{}'", nonce.unwrap()));
    }

    #[test]
    fn fuzz_policies() {
        let samples = [
            "default-src 'none'; script-src 'nonce-a=' 'strict-dynamic'; report-uri /é",
            "script-src localhost:1/a/ 'unsafe-inline', connect-src ws://localhost:1",
        ];
        let tokens =
            ";|,| 'self' | 'none' | * | 'nonce-' |'nonce-|script-src |script-src-elem |default-src |localhost:1 |://|<";
        fuzz(&samples, tokens, |policy| {
            let Ok(header) = HeaderValue::try_from(policy) else { return };
            let mut headers = HeaderMap::from_iter([(CONTENT_SECURITY_POLICY, header)]);
            let nonce = admit_script(&mut headers, "http://p:2", "localhost:1");
            assert!(nonce.as_ref().is_none_or(|nonce| !nonce.is_empty() && !nonce.contains(['"', '<', ' '])));
            let rewritten = str::from_utf8(headers[CONTENT_SECURITY_POLICY].as_bytes()).unwrap();
            assert_eq!(rewritten.split(',').count(), policy.split(',').count());
            for (old, new) in policy.split(',').zip(rewritten.split(',')) {
                let (old, mut new) = (Policy::parse(old), Policy::parse(new));
                let is_fixed = |word: &&String| {
                    !(word.contains("://p:2") || word.starts_with("'nonce-") || word.eq_ignore_ascii_case("'none'"))
                };
                assert!(old.0.iter().flatten().filter(is_fixed).eq(new.0.iter().flatten().filter(is_fixed)));
                let keys =
                    [format!("'nonce-{}'", nonce.as_deref().unwrap_or("?")), format!("http://p:2{RESERVED_PATH}/")];
                let admits =
                    |words: &mut Vec<String>| allows_own_origin(words) || keys.iter().any(|key| has(words, key));
                assert!(new.deciding(SCRIPT_DIRECTIVES).is_none_or(admits), "{rewritten}");
            }
        });
    }
}
