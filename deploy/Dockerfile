# From the repository's root: docker build --file deploy/Dockerfile --tag weirgate .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /usr/local

FROM debian:bookworm-slim
# The certificates are for pushes, mail and PostgreSQL over TLS; curl is for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/weirgate weirgate
COPY --from=build /usr/local/bin/weirgate /usr/local/bin/weirgate
USER 10001
WORKDIR /var/lib/weirgate
VOLUME /var/lib/weirgate
ENV WEIRGATE_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["weirgate"]
CMD ["serve"]
