//! The API's errors, and how they travel as gRPC statuses.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

const DOMAIN: &str = "giftgenius";
const RETRY_DELAY: Duration = Duration::from_secs(1);

macro_rules! error_codes {
    ($($name:ident = $reason:literal as $code:ident,)*) => {
        /// The reason in a status's `ErrorInfo`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $($name,)*
        }

        impl ErrorCode {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $reason,)*
                }
            }

            fn of_reason(reason: &str) -> Option<Self> {
                match reason {
                    $($reason => Some(Self::$name),)*
                    _ => None,
                }
            }

            fn grpc(self) -> Code {
                match self {
                    $(Self::$name => Code::$code,)*
                }
            }
        }
    };
}

error_codes! {
    Validation = "VALIDATION_ERROR" as InvalidArgument,
    CurrencyUnsupported = "CURRENCY_UNSUPPORTED" as InvalidArgument,
    GiftNotFound = "GIFT_NOT_FOUND" as NotFound,
    OrderNotFound = "ORDER_NOT_FOUND" as NotFound,
    OutOfStock = "OUT_OF_STOCK" as FailedPrecondition,
    PriceChanged = "PRICE_CHANGED" as FailedPrecondition,
    RegionUnavailable = "REGION_UNAVAILABLE" as FailedPrecondition,
    OrderClosed = "ORDER_CLOSED" as FailedPrecondition,
    NotConfigured = "NOT_CONFIGURED" as FailedPrecondition,
    ReadOnly = "READ_ONLY" as FailedPrecondition,
    IdempotencyConflict = "IDEMPOTENCY_CONFLICT" as AlreadyExists,
    EditConflict = "EDIT_CONFLICT" as Aborted,
    Unauthenticated = "UNAUTHENTICATED" as Unauthenticated,
    PermissionDenied = "PERMISSION_DENIED" as PermissionDenied,
    RateLimited = "RATE_LIMITED" as ResourceExhausted,
    ServiceUnavailable = "SERVICE_UNAVAILABLE" as Unavailable,
}

impl ErrorCode {
    /// Whether the same call may succeed later.
    pub fn is_retryable(self) -> bool {
        matches!(self, Self::RateLimited | Self::ServiceUnavailable)
    }
}

/// Why a call failed, in words for whoever made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
    /// The path of the request's field that is at fault, such as `filters.exclude_ids`.
    pub field: Option<String>,
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), field: None }
    }

    pub fn invalid(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: Some(field.into()), ..Self::new(ErrorCode::Validation, message) }
    }

    /// Reads a status that the service gave. `None` for one from the network or from tonic.
    pub fn of_status(status: &Status) -> Option<Self> {
        let details = status.get_error_details();
        let code = ErrorCode::of_reason(&details.error_info().filter(|info| info.domain == DOMAIN)?.reason)?;
        let violation = details.bad_request().and_then(|bad| bad.field_violations.first());
        Some(Self { code, message: status.message().to_owned(), field: violation.map(|one| one.field.clone()) })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.code.as_str(), self.message)
    }
}

impl std::error::Error for Failure {}

impl From<Failure> for Status {
    fn from(failure: Failure) -> Self {
        let mut details = ErrorDetails::with_error_info(failure.code.as_str(), DOMAIN, HashMap::new());
        if let Some(field) = failure.field {
            details.add_bad_request_violation(field, &failure.message);
        }
        if failure.code.is_retryable() {
            details.set_retry_info(Some(RETRY_DELAY));
        }
        Self::with_error_details(failure.code.grpc(), failure.message, details)
    }
}
