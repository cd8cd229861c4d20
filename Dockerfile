# One target for each operator. 'make images' compiles the static binaries into
# .cache/static, which is the build context, so nothing is pulled or emulated.
FROM scratch AS base
ARG VERSION
ARG REVISION
LABEL org.opencontainers.image.version=$VERSION \
      org.opencontainers.image.revision=$REVISION \
      org.opencontainers.image.licenses=Apache-2.0
COPY LICENSE /LICENSE
USER 65532:65532

FROM base AS trusting
COPY ca-certificates.crt /etc/ssl/certs/ca-certificates.crt

FROM trusting AS microvm-operator
ARG TARGETARCH
LABEL org.opencontainers.image.title=microvm-operator
COPY $TARGETARCH/microvm-operator /microvm-operator
ENTRYPOINT ["/microvm-operator"]

FROM trusting AS classifier-operator
ARG TARGETARCH
LABEL org.opencontainers.image.title=classifier-operator
COPY $TARGETARCH/classifier-operator /classifier-operator
ENTRYPOINT ["/classifier-operator"]

# It calls no TLS server but its own cluster's.
FROM base AS dns-monitor
ARG TARGETARCH
LABEL org.opencontainers.image.title=dns-monitor
COPY $TARGETARCH/dns-monitor /dns-monitor
ENTRYPOINT ["/dns-monitor"]

FROM trusting AS storage-operator
ARG TARGETARCH
LABEL org.opencontainers.image.title=storage-operator
COPY $TARGETARCH/storage-operator /storage-operator
ENTRYPOINT ["/storage-operator"]

FROM trusting AS infra-operator
ARG TARGETARCH
LABEL org.opencontainers.image.title=infra-operator
COPY $TARGETARCH/infra-operator /infra-operator
ENTRYPOINT ["/infra-operator"]
