//! Who may make which calls.

use std::collections::HashMap;
use std::str::FromStr;

use giftgenius_proto::{ErrorCode, Failure};
use http::HeaderMap;
use serde::Deserialize;
use sha2::{Digest, Sha256};

const MIN_TOKEN_CHARS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Read,
    Order,
    /// Changes the catalog and reads orders. It includes the others.
    Admin,
}

impl Scope {
    fn name(self) -> &'static str {
        ["read", "order", "admin"][self as usize]
    }
}

impl FromStr for Scope {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        [Self::Read, Self::Order, Self::Admin]
            .into_iter()
            .find(|scope| scope.name().eq_ignore_ascii_case(text))
            .ok_or(())
    }
}

/// Tells callers apart without holding their tokens. Empty for a caller with none.
#[derive(Clone, Default)]
pub(crate) struct Caller(pub(crate) String);

/// The bearer tokens and their scopes. With none, anyone may read and order, and nobody is an admin.
#[derive(Clone, Default)]
pub struct Access {
    /// By hash, so that the time of a lookup says nothing about a token.
    tokens: HashMap<[u8; 32], Vec<Scope>>,
    anonymous: Vec<Scope>,
}

impl Access {
    /// Reads entries such as `read,order TOKEN`, one to a line or between semicolons. Errors never repeat a token.
    pub fn add_tokens(&mut self, text: &str) -> Result<(), String> {
        let lines =
            (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().starts_with('#'));
        let entries = lines.flat_map(|(number, line)| line.split(';').map(move |entry| (number, entry.trim())));
        for (line, entry) in entries.filter(|(_, entry)| !entry.is_empty()) {
            let (scopes, token) = entry.rsplit_once(char::is_whitespace).unwrap_or(("", entry));
            let scopes: Result<Vec<Scope>, ()> = scopes.split(',').map(|scope| scope.trim().parse()).collect();
            let scopes = scopes.map_err(|()| {
                format!("line {line}: write scopes from read, order and admin, a space and the token, as in `read,order TOKEN`")
            })?;
            if token.len() < MIN_TOKEN_CHARS || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(format!(
                    "line {line}: a token needs {MIN_TOKEN_CHARS} or more ASCII characters; make one with `openssl rand -hex 24`"
                ));
            }
            self.tokens.entry(Sha256::digest(token).into()).or_default().extend(scopes);
        }
        Ok(())
    }

    /// Leaves scopes open to callers with no token, though there are tokens.
    pub fn allow_anonymous(&mut self, scopes: &[Scope]) -> Result<(), String> {
        if scopes.contains(&Scope::Admin) {
            return Err("admin calls always need a token; list only read and order".into());
        }
        self.anonymous = scopes.to_vec();
        Ok(())
    }

    /// For callers in this process that guard themselves.
    pub(crate) fn open_to_admins() -> Self {
        Self { anonymous: vec![Scope::Admin], ..Self::default() }
    }

    /// The SHA-256 of each admin's token.
    pub fn admin_hashes(&self) -> Vec<[u8; 32]> {
        self.tokens.iter().filter(|(_, scopes)| scopes.contains(&Scope::Admin)).map(|(hash, _)| *hash).collect()
    }

    pub fn has_tokens(&self) -> bool {
        !self.tokens.is_empty()
    }

    pub(crate) fn admit(&self, headers: &HeaderMap, needed: Scope) -> Result<Caller, Failure> {
        let is_open = self.anonymous.contains(&needed) || (!self.has_tokens() && needed != Scope::Admin);
        let refusal = |code, fault| {
            Failure::new(
                code,
                format!("{fault}; send \"authorization: Bearer TOKEN\" with the {} scope", needed.name()),
            )
        };
        let header = headers.get(http::header::AUTHORIZATION).filter(|_| self.has_tokens());
        let Some(header) = header else {
            return if is_open {
                Ok(Caller::default())
            } else {
                Err(refusal(ErrorCode::Unauthenticated, "this call needs a token"))
            };
        };
        let token = header.to_str().ok().and_then(|header| header.split_once(' '));
        let token = token.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let hash: [u8; 32] = Sha256::digest(token.unwrap_or_default()).into();
        match self.tokens.get(&hash) {
            None => Err(refusal(ErrorCode::Unauthenticated, "the token is unknown")),
            Some(scopes) if is_open || scopes.contains(&needed) || scopes.contains(&Scope::Admin) => {
                Ok(Caller(hash[..8].iter().map(|byte| format!("{byte:02x}")).collect()))
            }
            Some(_) => Err(refusal(ErrorCode::PermissionDenied, "the token lacks the scope")),
        }
    }
}
