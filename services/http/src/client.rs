//! Sends requests, and keeps a credential from every origin but its own.

use std::time::Duration;

use ureq::http::{HeaderName, HeaderValue};
use ureq::tls::{RootCerts, TlsConfig};
use url::{Origin, Url};

use crate::failure::HttpError;

const CONNECTS_WITHIN: Duration = Duration::from_secs(30);
const DOWNLOAD_STARTS_WITHIN: Duration = Duration::from_secs(60);
const MAX_REDIRECTS: usize = 10;

pub type Response = ureq::http::Response<ureq::Body>;

/// A secret header for one origin. It never prints.
#[derive(Clone, Debug)]
pub struct Credential {
    origin: Origin,
    name: HeaderName,
    value: HeaderValue,
}

impl Credential {
    /// From an address and a line such as `Authorization: Bearer …`.
    pub fn new(address: &str, header: &str) -> Option<Self> {
        let origin = Some(Url::parse(address).ok()?.origin()).filter(Origin::is_tuple)?;
        let (name, value) = header.split_once(':')?;
        let mut value = HeaderValue::from_str(value.trim()).ok()?;
        value.set_sensitive(true);
        Some(Self { origin, name: name.trim().parse().ok()?, value })
    }
}

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    credentials: Vec<Credential>,
}

impl Client {
    /// `timeout` is for one whole request, with its answer's body.
    pub fn new(timeout: Duration, credentials: Vec<Credential>) -> Self {
        let config = ureq::Agent::config_builder()
            .user_agent(concat!("giftgenius/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_connect(Some(CONNECTS_WITHIN))
            .timeout_global(Some(timeout))
            // ureq would carry any header but `Authorization` on to another host.
            .max_redirects(0)
            .http_status_as_error(false);
        Self { agent: config.build().new_agent(), credentials }
    }

    fn prepare<B>(
        &self,
        request: ureq::RequestBuilder<B>,
        url: &Url,
        headers: &[(&str, &str)],
    ) -> ureq::RequestBuilder<B> {
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let own = self.credentials.iter().filter(|credential| credential.origin == url.origin());
        own.fold(request, |request, credential| request.header(&credential.name, &credential.value))
    }

    /// Follows redirects. An answer that is neither 2xx nor 304 is an error.
    pub fn get(&self, address: &str, headers: &[(&str, &str)]) -> Result<Response, HttpError> {
        let mut url = Url::parse(address)?;
        for _ in 0..=MAX_REDIRECTS {
            let request = self.prepare(self.agent.get(url.as_str()), &url, headers);
            let response = request.config().timeout_recv_response(Some(DOWNLOAD_STARTS_WITHIN)).build().call()?;
            match response.headers().get("location").map(|target| String::from_utf8_lossy(target.as_bytes())) {
                _ if response.status().is_success() || response.status() == 304 => return Ok(response),
                Some(target) if response.status().is_redirection() => url = url.join(&target)?,
                _ => return Err(HttpError::of_status(&response)),
            }
        }
        Err(ureq::Error::TooManyRedirects.into())
    }

    /// Follows no redirect. An answer that is not 2xx is an error.
    pub fn post_json(&self, address: &str, headers: &[(&str, &str)], body: &str) -> Result<Response, HttpError> {
        let request = self.prepare(self.agent.post(address), &Url::parse(address)?, headers);
        let response = request.content_type("application/json").send(body)?;
        if response.status().is_success() { Ok(response) } else { Err(HttpError::of_status(&response)) }
    }
}
