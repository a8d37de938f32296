FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --profile dist --locked -p giftgenius \
    && cp target/dist/giftgenius /usr/local/bin/

FROM debian:bookworm-slim
# Certificates are for feeds, S3 and webhooks over HTTPS; time zones are for shop.timezone.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 giftgenius \
    && useradd --uid 10001 --gid 10001 --create-home --home-dir /var/lib/giftgenius giftgenius
COPY --from=build /usr/local/bin/giftgenius /usr/local/bin/
# A number, since Kubernetes cannot check runAsNonRoot against a name.
USER 10001:10001
WORKDIR /var/lib/giftgenius
ENTRYPOINT ["giftgenius"]
CMD ["--help"]
