//! A page's origin, in the one form that settings, prompts and comparisons use.

use serde::{Deserialize, Serialize};
use tabwire_protocol::host;
use tabwire_redact::text::quote;
use url::Url;

const LONGEST_ORIGIN: usize = 300;

/// Scheme, host and port; lower case, with punycode for other messages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Origin(Url);

impl Origin {
    /// The origin of any `http` or `https` URL.
    pub fn parse(text: &str) -> Result<Self, String> {
        let web_origin = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        web_origin
            .map(|url| url.origin().ascii_serialization())
            .filter(|origin| origin.len() <= LONGEST_ORIGIN && !origin.contains('*'))
            .and_then(|origin| Url::parse(&origin).ok())
            .map(Self)
            .ok_or_else(|| {
                let shown = quote(text, 80);
                format!("{shown} is not an origin; give one scheme and host, such as https://app.example.com")
            })
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub fn url(&self) -> &Url {
        &self.0
    }

    pub fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or_default()
    }

    pub fn is_loopback(&self) -> bool {
        host::is_loopback(&self.0)
    }

    /// Whether it connects without approval. Each suffix starts with a dot, so only whole labels match.
    pub fn is_local(&self, suffixes: &[String]) -> bool {
        self.is_loopback() || self.0.domain().is_some_and(|host| suffixes.iter().any(|suffix| host.ends_with(suffix)))
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl TryFrom<String> for Origin {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn is_local(text: &str) -> bool {
        Origin::parse(text).is_ok_and(|origin| origin.is_local(&[".test".into()]))
    }

    #[test]
    fn local_origins() {
        for origin in ["http://localhost:3000", "https://127.0.0.1", "http://[::1]:80", "http://APP.Test"] {
            assert!(is_local(origin), "{origin}");
        }
        for origin in ["null", "", "file:///a", "http://eviltest", "http://localhost.evil.example", "http://10.0.0.1"] {
            assert!(!is_local(origin), "{origin}");
        }
    }

    #[test]
    fn look_alikes_show_as_punycode() {
        assert_eq!(Origin::parse("HTTPS://аpple.com:443/a?b").unwrap().as_str(), "https://xn--pple-43d.com");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_local_name_inside_a_foreign_origin_counts_for_nothing(
            local in "(localhost|127\\.0\\.0\\.1|[a-z]{1,5}\\.test)",
            foreign in "[a-z]{1,8}\\.(com|example|xtest)",
        ) {
            for url in [
                format!("http://{local}.{foreign}"),
                format!("http://{local}@{foreign}"),
                format!("http://{local}:80@{foreign}"),
                format!("http://{foreign}/{local}"),
                format!("http://{foreign}#.{local}"),
                format!("http://{foreign}\\@{local}"),
            ] {
                prop_assert!(!is_local(&url), "{}", url);
            }
        }

        #[test]
        fn the_normal_form_is_ascii_and_stable(text in "https?://\\PC{0,20}") {
            if let Ok(origin) = Origin::parse(&text) {
                prop_assert!(origin.as_str().bytes().all(|byte| byte.is_ascii_graphic()));
                prop_assert_eq!(Origin::parse(origin.as_str()), Ok(origin));
            }
        }
    }
}
