//! The only code that uses the network.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ureq::http::{Response, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::{Host, Url};

use super::proxy;
use crate::disk::text_file::TextFile;

const LARGEST_MEBIBYTES: u64 = 20;
const MAX_REDIRECTS: usize = 5;

pub(super) struct Downloader {
    agent: Agent,
    timeout: Duration,
}

pub(super) struct Download {
    pub text: String,
    /// Where the redirects ended, if there were any.
    pub redirected_to: Option<String>,
}

impl Downloader {
    /// It trusts the system's certificates, and takes its proxy from the environment.
    pub(super) fn new(timeout: Duration) -> Self {
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, but schemas are public and it is small")]
        let cryptography = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(cryptography));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("yamlens/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // Redirects are followed here, so that each target is vetted.
            .max_redirects(0);
        Self { agent: config.build().into(), timeout }
    }

    /// `referrer` is the URL of the schema that refers to this one, unless the user's own files name it.
    pub(super) fn get(&self, url: &str, referrer: Option<&str>) -> Result<Download> {
        let deadline = Instant::now() + self.timeout;
        let mut target = Url::parse(url).context("it is no valid URL")?;
        vet(&target, referrer.map(Url::parse).transpose()?.as_ref())?;
        for redirects in 0..=MAX_REDIRECTS {
            let response = self.request(&target, deadline)?;
            let status = response.status();
            let Some(location) = response.headers().get(header::LOCATION).filter(|_| status.is_redirection()) else {
                ensure!(status == 200, "the server answered {status}");
                let redirected_to = (redirects > 0).then(|| target.into());
                return Ok(Download { text: self.read(response.into_body(), deadline)?, redirected_to });
            };
            let mut next = target.join(location.to_str()?).context("it redirects to no valid URL")?;
            next.set_fragment(None);
            vet(&next, Some(&target)).with_context(|| format!("it redirects to {next}"))?;
            target = next;
        }
        bail!("it redirects more than {MAX_REDIRECTS} times")
    }

    fn request(&self, url: &Url, deadline: Instant) -> Result<Response<Body>> {
        let time_left = deadline.checked_duration_since(Instant::now()).ok_or_else(|| self.too_slow())?;
        let request = self.agent.get(url.as_str()).config().timeout_global(Some(time_left));
        // Plain http never leaves this machine, not even for a proxy.
        let variable = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
        let proxy = if url.scheme() == "http" { None } else { proxy::for_url(url, variable)? };
        request.proxy(proxy).build().call().map_err(|error| match error {
            ureq::Error::Timeout(_) => self.too_slow(),
            other => anyhow!("{other}"),
        })
    }

    fn read(&self, body: Body, deadline: Instant) -> Result<String> {
        let largest = LARGEST_MEBIBYTES << 20;
        let too_large = || anyhow!("it is larger than {LARGEST_MEBIBYTES} MiB");
        ensure!(body.content_length().is_none_or(|length| length <= largest), too_large());
        let mut bytes = Vec::new();
        match body.into_reader().take(largest + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > largest => Err(too_large()),
            Ok(_) => Ok(TextFile::decode(&bytes).map_err(|_| anyhow!("it is not text"))?.text),
            Err(_) if Instant::now() >= deadline => Err(self.too_slow()),
            Err(error) => Err(anyhow!("the download broke off: {error}")),
        }
    }

    fn too_slow(&self) -> anyhow::Error {
        anyhow!("it took more than {} s; --timeout allows more", self.timeout.as_secs())
    }
}

/// Refuses what others could tamper with on the way, and keeps other people's servers from pointing at this machine.
fn vet(url: &Url, referrer: Option<&Url>) -> Result<()> {
    let is_safe = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
    ensure!(is_safe, "only https is fetched, and http from this machine");
    ensure!(!is_loopback(url) || referrer.is_none_or(is_loopback), "another machine may not refer to this one");
    Ok(())
}

pub(super) fn is_on_this_machine(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| is_loopback(&url))
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This only parses: it opens no connection.
    fn is_allowed(url: &str, referrer: Option<&str>) -> bool {
        vet(&url.parse().unwrap(), referrer.map(|url| url.parse().unwrap()).as_ref()).is_ok()
    }

    #[test]
    fn plain_http_is_for_this_machine_only() {
        for url in ["https://a.test/x", "http://localhost:1/x", "http://127.0.0.1/x", "http://[::1]/x"] {
            assert!(is_allowed(url, None), "{url}");
        }
        for url in ["http://a.test/x", "http://localhost.test/", "http://127.0.0.1@a.test/", "ftp://localhost/x"] {
            assert!(!is_allowed(url, None), "{url}");
        }
    }

    #[test]
    fn only_this_machine_may_point_at_itself() {
        assert!(is_allowed("http://localhost/x", Some("http://127.0.0.1/y")));
        assert!(is_allowed("https://b.test/x", Some("https://a.test/y")));
        assert!(!is_allowed("http://localhost/x", Some("https://a.test/y")));
        assert!(!is_allowed("https://127.0.0.1/x", Some("https://a.test/y")));
    }
}
