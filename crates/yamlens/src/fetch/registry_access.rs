//! Answers a registry's demands for a token or a login.
//!
//! Requests are anonymous until the registry refuses them. Only then is the user's login looked up, so a public chart
//! needs no keychain, and an expired login does it no harm.

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use url::{Url, form_urlencoded};

use super::download::{Answer, Authorization, Downloader, Request, host_of};
use super::logins::{self, DOCKER_HUB, Login, Secret};

/// Registries, and the hosts of the same owner that issue their tokens. A registry's login goes to no other realm.
const OWN_REALMS: [(&str, &str); 2] = [(DOCKER_HUB, "auth.docker.io"), ("registry.gitlab.com", "gitlab.com")];

pub(super) struct Access<'a> {
    downloader: &'a Downloader,
    registry: Url,
    scope: String,
    /// The login that the chart's address has in it.
    given_login: Option<Login>,
    authorization: Option<Authorization>,
}

#[derive(Deserialize)]
struct Token {
    token: Option<String>,
    access_token: Option<String>,
}

/// The service that issues a registry's tokens.
struct Realm {
    url: Url,
    service: Option<String>,
}

impl<'a> Access<'a> {
    pub(super) fn new(
        registry: &Url,
        repository: &str,
        given_login: Option<Login>,
        downloader: &'a Downloader,
    ) -> Self {
        let scope = format!("repository:{repository}:pull");
        Self { downloader, registry: registry.clone(), scope, given_login, authorization: None }
    }

    pub(super) fn get(&mut self, url: &Url, accept: &str) -> Result<Answer> {
        let mut answer = self.send(url, accept)?;
        if !answer.is_refusal() {
            return Ok(answer);
        }
        let host = host_of(&self.registry).to_owned();
        // Whoever a redirect leads to does not get to say where a login goes.
        if answer.url.origin() != self.registry.origin() {
            bail!("{} answered {}; a login for {host} is sent to no other host", host_of(&answer.url), answer.status);
        }
        let realm = answer.header("www-authenticate").map(Realm::named_in).transpose()?.flatten();
        if let Some(realm) = &realm
            && let Some(token) = self.token(realm, None)?
        {
            self.authorization = Some(token);
            answer = self.send(url, accept)?;
            // Some registries deny to strangers that a private chart exists.
            if !answer.is_refusal() && answer.status != 404 {
                return Ok(answer);
            }
        }

        let owner = realm.as_ref().filter(|realm| !self.owns(realm)).map(|realm| &realm.url);
        let login = match (owner, &self.given_login) {
            (None, Some(login)) => Ok(Some(login.clone())),
            _ => logins::for_registry(owner.unwrap_or(&self.registry)),
        };
        let login = match (login, owner.map(host_of)) {
            (Ok(Some(login)), _) => login,
            _ if !answer.is_refusal() => return Ok(answer),
            (Err(error), _) => return Err(error),
            (Ok(None), None) => bail!(
                "{host} wants a login, or has no such chart ({}); store one with `helm registry login {host}`",
                answer.status
            ),
            (Ok(None), Some(other)) => bail!(
                "{host} wants a token from {other}, and a login is sent only to its own host; \
                 if you trust {other}, store one for it with `docker login` or in Docker's config.json"
            ),
        };
        let refused = || anyhow!("{} refused the login {}", owner.map_or(host.as_str(), host_of), login.found);
        self.authorization = Some(match &realm {
            Some(realm) => self.token(realm, Some(&login))?.ok_or_else(refused)?,
            None => login.basic(&self.registry)?,
        });
        let answer = self.send(url, accept)?;
        if answer.is_refusal() { Err(refused()) } else { Ok(answer) }
    }

    fn send(&self, url: &Url, accept: &str) -> Result<Answer> {
        let (referrer, authorization) = (Some(&self.registry), self.authorization.as_ref());
        self.downloader.send(Request { referrer, authorization, accept, ..Request::to(url) })
    }

    fn owns(&self, realm: &Realm) -> bool {
        realm.url.origin() == self.registry.origin()
            || OWN_REALMS.contains(&(host_of(&self.registry), host_of(&realm.url)))
    }

    /// `None` if the realm refuses. The caller has made sure that the login is the realm's own.
    fn token(&self, realm: &Realm, login: Option<&Login>) -> Result<Option<Authorization>> {
        let mut fields = vec![("scope", self.scope.as_str())];
        fields.extend(realm.service.as_deref().map(|service| ("service", service)));
        let (mut url, mut form, mut authorization) = (realm.url.clone(), None, None);
        if let Some(Login { secret: Secret::RefreshToken(token), .. }) = login {
            fields.extend([("grant_type", "refresh_token"), ("client_id", "yamlens"), ("refresh_token", token)]);
            form = Some(form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish());
        } else {
            url.query_pairs_mut().extend_pairs(fields);
            authorization = login.map(|login| login.basic(&url)).transpose()?;
        }
        let (referrer, authorization, form) = (Some(&self.registry), authorization.as_ref(), form.as_deref());
        let no_token = || format!("cannot get a token from {}", host_of(&url));
        let answer = self.downloader.send(Request { referrer, authorization, form, ..Request::to(&url) });
        let answer = answer.with_context(no_token)?;
        if answer.status.is_client_error() && answer.status != 429 {
            return Ok(None);
        }
        // serde's own message may quote the answer.
        let issued = serde_json::from_slice::<Token>(&answer.into_body().with_context(no_token)?).ok();
        let token = issued.and_then(|it| it.token.filter(|token| !token.is_empty()).or(it.access_token));
        Authorization::new(&self.registry, &format!("Bearer {}", token.with_context(no_token)?)).map(Some)
    }
}

impl Realm {
    /// Reads `Bearer realm="https://host/token",service="host"`. `None` for any other scheme.
    fn named_in(challenge: &str) -> Result<Option<Self>> {
        let Some((_, parameters)) = challenge.split_once(' ').filter(|it| it.0.eq_ignore_ascii_case("bearer")) else {
            return Ok(None);
        };
        let parameter = |name: &str| {
            let pairs = parameters.split(',').filter_map(|pair| pair.trim().split_once('='));
            pairs.into_iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim_matches('"'))
        };
        let url = parameter("realm").and_then(|realm| Url::parse(realm).ok());
        let url = url.context("the registry wants a token, and names no valid URL for one")?;
        Ok(Some(Self { url, service: parameter("service").map(String::from) }))
    }
}
