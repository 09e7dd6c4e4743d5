//! The environment variables that each client sends to the hub.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub const DEFAULT_PORT: u16 = 8765;

/// A process's whole environment: its own variables count, never those of whoever started the hub.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Environment(pub BTreeMap<String, String>);

impl Environment {
    pub fn current() -> Self {
        let unicode =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        Self(unicode.collect())
    }

    /// The first port to try.
    pub fn port(&self) -> Result<u16, String> {
        let Some((name, value)) = self.named("PORT").find(|(_, value)| !value.is_empty()) else {
            return Ok(DEFAULT_PORT);
        };
        let port = value.parse().ok().filter(|&port| port != 0);
        port.ok_or_else(|| {
            format!("{name} is {value:?}, which is not a port; set it to a number from 1 to 65535, or unset it")
        })
    }

    /// `None` when unset; an empty variable is an empty list.
    pub fn host_suffixes(&self) -> Result<Option<Vec<String>>, String> {
        let Some((name, value)) = self.named("ALLOWED_HOST_SUFFIXES").next() else { return Ok(None) };
        host_suffixes(value.split(',')).map(Some).map_err(|problem| format!("{name}: {problem}"))
    }

    fn named(&self, key: &str) -> impl Iterator<Item = (String, &str)> {
        let names = ["TABWIRE", "FEEDTHROUGH"].map(|prefix| format!("{prefix}_{key}"));
        names.into_iter().filter_map(|name| self.0.get(&name).map(|value| (name, value.trim())))
    }
}

/// As [`normal_suffixes`], but refuses one under which anybody can get a name.
pub fn host_suffixes<'a>(typed: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>, String> {
    let suffixes = normal_suffixes(typed)?;
    match suffixes.iter().find(|suffix| is_public_suffix(suffix)) {
        Some(public) => {
            Err(format!("{public} is a public suffix, so anybody's site would connect; list your own domain instead"))
        }
        None => Ok(suffixes),
    }
}

/// Such as `.com`, `.co.uk` or `.github.io`, by the Public Suffix List. RFC 8375 keeps `.home.arpa` for home networks.
pub fn is_public_suffix(suffix: &str) -> bool {
    let host = format!("any{suffix}");
    suffix != ".home.arpa"
        && psl::suffix(host.as_bytes())
            .is_some_and(|found| found.is_known() && found.as_bytes().len() >= suffix.len() - 1)
}

/// Brings suffixes as people type them (`test`, `*.Test`) into the form `.test`.
pub fn normal_suffixes<'a>(typed: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>, String> {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let normal = |suffix: &str| {
        let labels = suffix.trim_start_matches('*').trim_matches('.').to_ascii_lowercase();
        if labels.split('.').all(is_label) {
            Ok(format!(".{labels}"))
        } else {
            Err(format!("{suffix:?} is not a host suffix; list suffixes such as .test,.localhost"))
        }
    };
    typed.into_iter().map(str::trim).filter(|suffix| !suffix.is_empty()).map(normal).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn environment(pairs: &[(&str, &str)]) -> Environment {
        Environment(pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }

    #[test]
    fn the_tabwire_name_wins() {
        assert_eq!(environment(&[]).port(), Ok(8765));
        assert_eq!(environment(&[("FEEDTHROUGH_PORT", " 9000 ")]).port(), Ok(9000));
        assert_eq!(environment(&[("FEEDTHROUGH_PORT", "9000"), ("TABWIRE_PORT", "9100")]).port(), Ok(9100));
        for bad in ["0", "70000", "80x"] {
            assert!(environment(&[("FEEDTHROUGH_PORT", bad)]).port().unwrap_err().starts_with("FEEDTHROUGH_PORT is"));
        }
    }

    #[test]
    fn suffixes_match_whole_labels() {
        let read = |value| environment(&[("TABWIRE_ALLOWED_HOST_SUFFIXES", value)]).host_suffixes();
        assert_eq!(read("test, *.Local ,.a.b,"), Ok(Some(vec![".test".into(), ".local".into(), ".a.b".into()])));
        assert_eq!(read(""), Ok(Some(vec![])));
        for bad in ["*", ".", "http://app.test", ".test .local"] {
            assert!(read(bad).is_err(), "{bad}");
        }
    }
}
