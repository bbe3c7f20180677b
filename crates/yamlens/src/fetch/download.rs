//! The only code that uses the network.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ureq::http::{HeaderMap, HeaderValue, Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::{Host, Origin, Url};

use super::proxy;

const MAX_MEBIBYTES: u64 = 20;
const MAX_REDIRECTS: usize = 5;

pub(super) struct Downloader {
    agent: Agent,
    timeout: Duration,
}

/// The value of an `Authorization` header, and the only scheme, host and port that may see it.
#[derive(Clone)]
pub(super) struct Authorization {
    origin: Origin,
    value: HeaderValue,
}

impl Authorization {
    pub(super) fn new(owner: &Url, value: &str) -> Result<Self> {
        let mut value = HeaderValue::from_str(value).context("the login or token has a character that HTTP forbids")?;
        value.set_sensitive(true);
        Ok(Self { origin: owner.origin(), value })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub url: &'a Url,
    /// What has led to the URL, unless the user's own files name it.
    pub referrer: Option<&'a Url>,
    pub authorization: Option<&'a Authorization>,
    pub accept: &'a str,
    /// The encoded form of a POST. It is a credential, so no redirect is followed with it.
    pub form: Option<&'a str>,
    pub max_mebibytes: u64,
}

impl<'a> Request<'a> {
    pub(super) fn to(url: &'a Url) -> Self {
        Self { url, referrer: None, authorization: None, accept: "*/*", form: None, max_mebibytes: MAX_MEBIBYTES }
    }
}

pub(super) struct Answer {
    /// Where the redirects ended.
    pub url: Url,
    pub status: StatusCode,
    headers: HeaderMap,
    /// Empty unless the status is 200.
    body: Vec<u8>,
}

impl Answer {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Whether the server wants a login, or a better one.
    pub(super) fn is_refusal(&self) -> bool {
        matches!(self.status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
    }

    pub(super) fn into_body(self) -> Result<Vec<u8>> {
        ensure!(self.status == StatusCode::OK, "the server answered {}", self.status);
        Ok(self.body)
    }
}

impl Downloader {
    /// It trusts the system's certificates, and takes its proxy from the environment.
    pub(super) fn new(timeout: Duration) -> Self {
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, but it is small")]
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

    pub(super) fn send(&self, request: Request<'_>) -> Result<Answer> {
        let deadline = Instant::now() + self.timeout;
        let mut url = request.url.clone();
        vet(&url, request.referrer)?;
        for _ in 0..=MAX_REDIRECTS {
            let (head, body) = self.send_once(&url, request, deadline)?.into_parts();
            let is_followed = head.status.is_redirection() && request.form.is_none();
            if let (true, Some(location)) = (is_followed, head.headers.get(header::LOCATION)) {
                let mut next = url.join(location.to_str()?).context("it redirects to no valid URL")?;
                next.set_fragment(None);
                // The query of a redirect often holds a signature.
                vet(&next, Some(&url))
                    .with_context(|| format!("it redirects to {}", &next[..url::Position::AfterPath]))?;
                url = next;
                continue;
            }
            let is_wanted = head.status == StatusCode::OK;
            let body = if is_wanted { self.read(body, request.max_mebibytes, deadline)? } else { Vec::new() };
            return Ok(Answer { url, status: head.status, headers: head.headers, body });
        }
        bail!("it redirects more than {MAX_REDIRECTS} times")
    }

    fn send_once(&self, url: &Url, request: Request<'_>, deadline: Instant) -> Result<Response<Body>> {
        let time_left = deadline.checked_duration_since(Instant::now()).ok_or_else(|| self.too_slow())?;
        // Plain http never leaves this machine, not even for a proxy.
        let variable = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
        let proxy = if url.scheme() == "http" { None } else { proxy::for_url(url, variable)? };
        let result = if let Some(form) = request.form {
            let post = self.agent.post(url.as_str()).content_type("application/x-www-form-urlencoded");
            post.config().timeout_global(Some(time_left)).proxy(proxy).build().send(form)
        } else {
            let mut get = self.agent.get(url.as_str()).header(header::ACCEPT, request.accept);
            if let Some(authorization) = request.authorization.filter(|it| it.origin == url.origin()) {
                get = get.header(header::AUTHORIZATION, authorization.value.clone());
            }
            get.config().timeout_global(Some(time_left)).proxy(proxy).build().call()
        };
        result.map_err(|error| match error {
            ureq::Error::Timeout(_) => self.too_slow(),
            other => anyhow!("{other}"),
        })
    }

    fn read(&self, body: Body, max_mebibytes: u64, deadline: Instant) -> Result<Vec<u8>> {
        let max_bytes = max_mebibytes << 20;
        let too_large = || anyhow!("it is larger than {max_mebibytes} MiB");
        ensure!(body.content_length().is_none_or(|length| length <= max_bytes), too_large());
        let mut bytes = Vec::new();
        match body.into_reader().take(max_bytes + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > max_bytes => Err(too_large()),
            Ok(_) => Ok(bytes),
            Err(_) if Instant::now() >= deadline => Err(self.too_slow()),
            Err(error) => Err(anyhow!("the download broke off: {error}")),
        }
    }

    fn too_slow(&self) -> anyhow::Error {
        anyhow!("it took more than {} s; --timeout allows more", self.timeout.as_secs())
    }
}

/// The host of a URL, with its port unless that is the usual one.
pub(super) fn host_of(url: &Url) -> &str {
    &url[url::Position::BeforeHost..url::Position::AfterPort]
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

pub(super) fn is_loopback(url: &Url) -> bool {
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
