//! Chooses the proxy for an https URL from the environment, by curl's rules.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ureq::Proxy;
use url::{Host, Url};

/// The first that is set and not empty counts.
const PROXY_VARIABLES: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const EXCEPTION_VARIABLES: [&str; 2] = ["no_proxy", "NO_PROXY"];

/// curl's port for any proxy but one that is reached by https.
const DEFAULT_PORT: u16 = 1080;

/// `variable` reads the environment. A proxy that cannot be used is an error, and never a reason to go direct.
pub(super) fn for_url(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|name| Some((*name, variable(name).filter(|value| !value.is_empty())?)))
    };
    let Some((name, address)) = first_set(&PROXY_VARIABLES) else { return Ok(None) };
    if let Some((_, exceptions)) = first_set(&EXCEPTION_VARIABLES)
        && url.host().is_some_and(|host| is_excepted(&host, &exceptions))
    {
        return Ok(None);
    }
    // The value may hold a password, so the error names only the variable.
    let expected = "an http, https, socks4, socks4a, socks5 or socks5h URL";
    parse(&address)
        .map(Some)
        .with_context(|| format!("{name} names no proxy that yamlens can use; expected {expected}"))
}

fn parse(address: &str) -> Option<Proxy> {
    let proxy = Proxy::new(address).ok()?;
    let (scheme, authority) = (proxy.uri().scheme_str()?, proxy.uri().authority()?);
    if authority.port().is_some() || scheme == "https" {
        return Some(proxy);
    }
    // Anything after the host is a port that is no number.
    if !authority.as_str().ends_with(authority.host()) {
        return None;
    }
    Proxy::new(&format!("{scheme}://{authority}:{DEFAULT_PORT}")).ok()
}

/// A name stands for its subdomains too, an address may have a prefix length, and a lone `*` stands for all.
fn is_excepted(host: &Host<&str>, exceptions: &str) -> bool {
    let matches = |entry: &str| match host {
        Host::Domain(name) => {
            let (name, domain) = (name.trim_end_matches('.'), entry.trim_matches('.').to_ascii_lowercase());
            name == domain || name.ends_with(&format!(".{domain}"))
        }
        Host::Ipv4(address) => is_in_network((*address).into(), entry),
        Host::Ipv6(address) => is_in_network((*address).into(), entry),
    };
    exceptions == "*" || exceptions.split([',', ' ', '\t']).filter(|entry| !entry.is_empty()).any(matches)
}

fn is_in_network(address: IpAddr, network: &str) -> bool {
    let (start, prefix_length) = network.split_once('/').unzip();
    let (shared_bits, all_bits) = match (address, start.unwrap_or(network).parse()) {
        (IpAddr::V4(address), Ok(IpAddr::V4(start))) => ((address.to_bits() ^ start.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(address), Ok(IpAddr::V6(start))) => ((address.to_bits() ^ start.to_bits()).leading_zeros(), 128),
        _ => return false,
    };
    prefix_length.map_or(Ok(all_bits), str::parse).is_ok_and(|wanted_bits| shared_bits >= wanted_bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This only parses: it opens no connection.
    fn chosen(host: &str, variables: &[(&str, &str)]) -> Result<Option<String>> {
        let variable = |name: &str| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| (*value).into());
        let proxy = for_url(&format!("https://{host}/x").parse().unwrap(), variable)?;
        Ok(proxy.map(|proxy| format!("{}:{}", proxy.host(), proxy.port())))
    }

    #[test]
    fn the_variable_for_https_comes_before_the_one_for_all() {
        let all =
            [("https_proxy", "a:1"), ("HTTPS_PROXY", "b"), ("all_proxy", "socks5://c"), ("ALL_PROXY", "https://d")];
        for (first, expected) in ["a:1", "b:1080", "c:1080", "d:443"].into_iter().enumerate() {
            assert_eq!(chosen("a.test", &all[first..]).unwrap().as_deref(), Some(expected));
        }
        assert_eq!(chosen("a.test", &[("https_proxy", ""), ("HTTP_PROXY", "a:1")]).unwrap(), None);
    }

    #[test]
    fn an_exception_covers_subdomains_and_networks() {
        let is_direct = |host, list| chosen(host, &[("ALL_PROXY", "a:1"), ("NO_PROXY", list)]).unwrap().is_none();
        let list = "Shop.test, .bank.test,192.0.2.0/25,::1";
        for host in ["shop.test", "a.b.shop.test", "bank.test", "www.bank.test.", "192.0.2.127", "[::1]"] {
            assert!(is_direct(host, list), "{host}");
        }
        for host in ["workshop.test", "shop.test.other.test", "192.0.2.128", "[::2]"] {
            assert!(!is_direct(host, list), "{host}");
        }
        assert!(is_direct("a.test", "*"));
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_an_error_without_its_password() {
        for address in ["gopher://me:hush@a", "http://me:hush@a b", "http://me:hush@a:port"] {
            let message = chosen("a.test", &[("ALL_PROXY", address)]).unwrap_err().to_string();
            assert!(message.contains("ALL_PROXY") && !message.contains("hush"), "{message}");
        }
    }
}
