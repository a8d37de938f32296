//! The one place where the recommender's errors become the API's.

use giftgenius_proto::{ErrorCode, Failure};
use giftgenius_recommender::RecommendError;
use tonic::Status;

pub(crate) struct Fault(pub(crate) Failure);

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

pub fn failure_of(error: RecommendError) -> Failure {
    let code = match error {
        RecommendError::Invalid { field, message } => return Failure::invalid(field, message),
        RecommendError::CurrencyUnsupported(_) => ErrorCode::CurrencyUnsupported,
        RecommendError::GiftNotFound(_) => ErrorCode::GiftNotFound,
        RecommendError::OutOfStock(_) => ErrorCode::OutOfStock,
        RecommendError::PriceChanged(_) => ErrorCode::PriceChanged,
        RecommendError::RegionUnavailable(_) => ErrorCode::RegionUnavailable,
        RecommendError::NoShippingTable => ErrorCode::NotConfigured,
        RecommendError::Unreadable => ErrorCode::ServiceUnavailable,
    };
    Failure::new(code, error.to_string())
}

impl From<RecommendError> for Fault {
    fn from(error: RecommendError) -> Self {
        Self(failure_of(error))
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        fault.0.into()
    }
}
