//! How local a host is. Every rule about local hosts uses these three tests, each wider than the one before.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// `localhost`, `127.0.0.1` or `[::1]`: the names under which Tabwire itself listens.
pub fn is_loopback(url: &Url) -> bool {
    matches!(
        url.host(),
        Some(Host::Domain("localhost") | Host::Ipv4(Ipv4Addr::LOCALHOST) | Host::Ipv6(Ipv6Addr::LOCALHOST))
    )
}

/// Any host that can only be this machine, whatever a name server says.
pub fn is_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => is_localhost_name(name),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// This machine, or a `.test` name, which developers point at it.
pub fn is_development(url: &Url) -> bool {
    is_this_machine(url) || url.domain().is_some_and(|name| name.ends_with(".test"))
}

/// `localhost` and its subdomains, which RFC 6761 (section 6.3) reserves for the loopback addresses.
pub fn is_localhost_name(name: &str) -> bool {
    name == "localhost" || name.ends_with(".localhost")
}

/// A server that listens on `0.0.0.0` or `[::]` prints that address, but is opened as `localhost`.
pub fn with_reachable_host(mut url: Url) -> Url {
    if matches!(url.host(), Some(Host::Ipv4(Ipv4Addr::UNSPECIFIED) | Host::Ipv6(Ipv6Addr::UNSPECIFIED))) {
        url.set_host(Some("localhost")).expect("localhost is a host");
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_test_is_wider_than_the_one_before() {
        for (host, expected) in [
            ("LocalHost", [true, true, true]),
            ("127.0.0.1", [true, true, true]),
            ("[::1]", [true, true, true]),
            ("0.0.0.0", [true, true, true]),
            ("shop.localhost", [false, true, true]),
            ("127.0.0.2", [false, true, true]),
            ("shop.test", [false, false, true]),
            ("localhost.example", [false, false, false]),
            ("contest", [false, false, false]),
            ("192.0.2.1", [false, false, false]),
        ] {
            let url = with_reachable_host(format!("http://{host}:3000").parse().unwrap());
            assert_eq!([is_loopback(&url), is_this_machine(&url), is_development(&url)], expected, "{host}");
        }
    }
}
