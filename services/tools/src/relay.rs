//! Calls the gRPC service.

use std::time::Duration;

use giftgenius_proto::{ErrorCode, Failure, REQUEST_ID_KEY};
use tonic::{Request, Response, Status};

const DEADLINE: Duration = Duration::from_secs(5);

/// Makes one call within the deadline. A fault that is not the caller's reaches them only as "unavailable".
pub(crate) async fn relay<In, Out, Answer: Future<Output = Result<Response<Out>, Status>>>(
    message: In,
    request_id: &str,
    call: impl FnOnce(Request<In>) -> Answer,
) -> Result<Out, Failure> {
    let mut request = Request::new(message);
    request.set_timeout(DEADLINE);
    if let Ok(id) = request_id.parse() {
        request.metadata_mut().insert(REQUEST_ID_KEY, id);
    }
    let status = match tokio::time::timeout(DEADLINE, call(request)).await {
        Ok(Ok(response)) => return Ok(response.into_inner()),
        Ok(Err(status)) => status,
        Err(_) => Status::deadline_exceeded("no answer in time"),
    };
    let is_callers =
        |failure: &Failure| !matches!(failure.code, ErrorCode::Unauthenticated | ErrorCode::PermissionDenied);
    Err(Failure::of_status(&status).filter(is_callers).unwrap_or_else(|| {
        tracing::error!(request_id, code = ?status.code(), cause = status.message(), "the gRPC service did not answer");
        Failure::new(ErrorCode::ServiceUnavailable, "the gift service cannot be reached just now; try again shortly")
    }))
}

pub(crate) fn new_request_id() -> String {
    format!("{:016x}", rand::random::<u64>())
}
