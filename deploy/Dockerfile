# In the checkout: docker build -f deploy/Dockerfile -t trseceval:0.2.0 .
FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir -c constraints.txt ".[otel,redis]"

# tiktoken's vocabulary, for providers that report no usage. Without it those counts are labelled as estimates.
ARG FETCH_VOCABULARY=yes
RUN mkdir /opt/tiktoken && if [ "$FETCH_VOCABULARY" = yes ]; then \
        TIKTOKEN_CACHE_DIR=/opt/tiktoken timeout 60 /opt/venv/bin/python -c \
            "import tiktoken; from proxy.telemetry.tokens import ENCODING; tiktoken.get_encoding(ENCODING)" \
        || echo "No vocabulary: local token counts will be estimates."; \
    fi

FROM python:3.11-slim
# A new named volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /tmp --shell /usr/sbin/nologin trseceval \
    && install -d -o 10001 -g 10001 -m 700 /var/lib/trseceval /var/lib/trseceval-runs
COPY --from=build /opt/venv /opt/venv
COPY --from=build /opt/tiktoken /opt/tiktoken
ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TIKTOKEN_CACHE_DIR=/opt/tiktoken \
    TRSECEVAL_HOST=0.0.0.0 \
    TRSECEVAL_ADMIN_HOST=0.0.0.0 \
    TRSECEVAL_STATE_DIR=/var/lib/trseceval
USER 10001:10001
WORKDIR /tmp
EXPOSE 8080 9464
ENTRYPOINT ["trseceval"]
CMD ["serve"]
