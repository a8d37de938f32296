//! Who may see the console, and from which pages.
//!
//! A session is a cookie that holds its own end, signed with a token's hash. So every replica accepts it, and
//! replacing the token ends it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{FromRequest, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use giftgenius_tools::address_of;
use hmac::{Hmac, Mac};
use http::header::{
    AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY, COOKIE, HOST, ORIGIN, REFERRER_POLICY, SET_COOKIE,
    WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS,
};
use http::request::Parts;
use http::{HeaderValue, Method, StatusCode};
use maud::html;
use sha2::{Digest, Sha256};

use crate::console::Console;
use crate::layout;
use crate::visit::{Problem, Result, Visit};

const SESSION: &str = "giftgenius_console";
const SESSION_SECONDS: i64 = 12 * 60 * 60;
const MAX_FAILURES: u32 = 10;
const FAILURES_COUNT_FOR: Duration = Duration::from_secs(5 * 60);
const MAX_ADDRESSES: usize = 100_000;
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src * data:; form-action 'self'; \
                      base-uri 'none'; frame-ancestors 'none'";

pub(crate) struct Keys {
    admins: Vec<[u8; 32]>,
    /// For each address: when its first counted failure was, and how many there have been.
    failures: Mutex<HashMap<Option<IpAddr>, (Instant, u32)>>,
}

fn signature(key: &[u8; 32], end: &str) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).map(|mac: Hmac<Sha256>| mac.chain_update(end)).expect("HMAC takes a key of any length")
}

impl Keys {
    pub(crate) fn new(admins: Vec<[u8; 32]>) -> Self {
        Self { admins, failures: Mutex::default() }
    }

    pub(crate) fn are_needed(&self) -> bool {
        !self.admins.is_empty()
    }

    /// The token's hash, if it is an admin's. An address that has failed too often learns nothing, of a right one either.
    fn check(&self, token: &str, address: Option<IpAddr>) -> Result<Option<[u8; 32]>> {
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        failures.retain(|_, (first, _)| first.elapsed() < FAILURES_COUNT_FOR);
        if failures.get(&address).is_some_and(|(_, count)| *count >= MAX_FAILURES) {
            return Err(Problem::new(
                StatusCode::TOO_MANY_REQUESTS,
                "there have been too many wrong tokens; wait five minutes",
            ));
        }
        let hash = Some(Sha256::digest(token.trim()).into()).filter(|hash| self.admins.contains(hash));
        if hash.is_none() && failures.len() < MAX_ADDRESSES {
            failures.entry(address).or_insert((Instant::now(), 0)).1 += 1;
        }
        Ok(hash)
    }

    fn is_session(&self, cookie: &str) -> Option<bool> {
        let (end, signed) = cookie.trim().strip_prefix(SESSION)?.strip_prefix('=')?.split_once('.')?;
        let signed = BASE64_URL_SAFE_NO_PAD.decode(signed).ok()?;
        let is_signed = self.admins.iter().any(|key| signature(key, end).verify_slice(&signed).is_ok());
        Some(is_signed && jiff::Timestamp::now().as_second() < end.parse().ok()?)
    }
}

fn header(request: &Parts, name: impl http::header::AsHeaderName) -> Option<&str> {
    request.headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn host(request: &Parts) -> &str {
    header(request, HOST).or(request.uri.authority().map(|own| own.as_str())).unwrap_or_default()
}

/// A browser says where a request comes from. One that says nothing is a program's, which has no one else's cookie.
fn is_from_another_site(request: &Parts) -> bool {
    match (header(request, "sec-fetch-site"), header(request, ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").is_none_or(|(_, own)| own != host(request)),
        (None, None) => false,
    }
}

/// Another name for loopback is a proxy's, or that of a site which has pointed its name here.
fn is_local(request: &Parts) -> bool {
    let name = host(request).parse::<http::uri::Authority>().map(|own| own.host().trim_matches(['[', ']']).to_owned());
    let is_loopback =
        name.is_ok_and(|name| name == "localhost" || name.parse().is_ok_and(|own: IpAddr| own.is_loopback()));
    is_loopback && ["forwarded", "x-forwarded-for", "x-real-ip"].iter().all(|name| !request.headers.contains_key(*name))
}

/// For every request.
pub(crate) async fn guard(State(console): State<Arc<Console>>, request: Request, next: Next) -> Response {
    let (request, body) = request.into_parts();
    let mut response = if !request.method.is_safe() && is_from_another_site(&request) {
        Problem::new(StatusCode::FORBIDDEN, "this request came from another site's page, so nothing was done")
            .into_response()
    } else if !console.keys.are_needed() && !is_local(&request) {
        let fix = "with no admin token the console opens only on this machine, as localhost; add one to auth.tokens";
        Problem::new(StatusCode::FORBIDDEN, fix).into_response()
    } else {
        next.run(Request::from_parts(request, body)).await
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// For every page that shows or changes the shop.
pub(crate) async fn admit(State(console): State<Arc<Console>>, request: Request, next: Next) -> Result {
    let (keys, (request, body)) = (&console.keys, request.into_parts());
    let cookies = request.headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    let has_session = cookies.flat_map(|line| line.split(';')).any(|cookie| keys.is_session(cookie) == Some(true));
    let bearer = header(&request, AUTHORIZATION).and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let is_admitted = !keys.are_needed()
        || has_session
        || bearer.map(|(_, token)| keys.check(token, address_of(&request))).transpose()?.flatten().is_some();
    if is_admitted {
        return Ok(next.run(Request::from_parts(request, body)).await);
    }
    let back = request.uri.path_and_query().filter(|_| request.method == Method::GET).map_or("/", |own| own.as_str());
    Ok(login_page(back, None))
}

fn login_page(back: &str, complaint: Option<&str>) -> Response {
    let form = html! {
        @if let Some(complaint) = complaint { p.notice.bad role="alert" { (complaint) } }
        form.card.stack method="post" action="/login" {
            input type="hidden" name="back" value=(back);
            label { "Admin token" input type="password" name="token" required autofocus autocomplete="current-password"; }
            button.primary { "Log in" }
            p.hint { "Whoever runs the server has it, in the setting auth.tokens." }
        }
    };
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], layout::bare("Log in", &form)).into_response()
}

pub(crate) async fn login_form() -> Redirect {
    Redirect::to("/")
}

fn with_cookie(to: &str, value: &str, seconds: i64, is_secure: bool) -> Response {
    let secure = if is_secure { "; Secure" } else { "" };
    let cookie = format!("{SESSION}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}");
    ([(SET_COOKIE, cookie)], Redirect::to(to)).into_response()
}

pub(crate) async fn log_in(State(console): State<Arc<Console>>, request: Request) -> Result {
    let (request, body) = request.into_parts();
    let (address, is_secure) =
        (address_of(&request), header(&request, ORIGIN).is_some_and(|own| own.starts_with("https:")));
    let visit = Visit::from_request(Request::from_parts(request, body), &console).await?;
    let (path, fields) = visit.origin();
    let Some(key) = console.keys.check(visit.fields.text("token"), address)? else {
        return Ok(login_page(&fields.link(path), Some("That is not an admin token.")));
    };
    let end = (jiff::Timestamp::now().as_second() + SESSION_SECONDS).to_string();
    let signed = BASE64_URL_SAFE_NO_PAD.encode(signature(&key, &end).finalize().into_bytes());
    Ok(with_cookie(&fields.link(path), &format!("{end}.{signed}"), SESSION_SECONDS, is_secure))
}

pub(crate) async fn log_out() -> Response {
    with_cookie("/", "", 0, false)
}
