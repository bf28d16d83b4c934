FROM docker.io/library/rust:1.95-slim-bookworm AS build
WORKDIR /build

# The dependencies, built against empty sources, so that this layer outlives a change to the code.
# Cargo refuses a manifest whose benches have no files, so each one gets a stub too.
COPY Cargo.toml Cargo.lock ./
COPY .cargo .cargo
RUN mkdir src benches \
    && touch src/lib.rs \
    && echo 'fn main() {}' > src/main.rs \
    && for bench in $(sed -n '/^\[\[bench\]\]/,/^name/s/^name *= *"\([^"]*\)".*/\1/p' Cargo.toml); do \
        cp src/main.rs "benches/$bench.rs"; \
    done \
    && cargo build --release --locked \
    && cargo clean --release --package turnkeep \
    && rm -r src benches

COPY . .
RUN cargo build --release --locked

FROM docker.io/library/debian:bookworm-slim
# The authorities by which a sign-in provider is trusted.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists
# A new volume takes its owner from the folder that it covers.
RUN groupadd --gid 10001 turnkeep \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /data --shell /usr/sbin/nologin turnkeep \
    && install -d -o 10001 -g 10001 /data /backups
COPY --from=build /build/target/release/turnkeep /usr/local/bin/turnkeep
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV TURNKEEP_HOST=0.0.0.0 TURNKEEP_DATABASE=/data/turnkeep.db
EXPOSE 8080
# A start that migrates a large database takes minutes. The first success ends the start period.
HEALTHCHECK --interval=30s --timeout=5s --start-period=15m CMD ["turnkeep", "healthcheck"]
ENTRYPOINT ["turnkeep"]
CMD ["serve"]
