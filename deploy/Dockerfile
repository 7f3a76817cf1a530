# From the repository's root: docker build -f deploy/Dockerfile -t syscomb .
FROM python:3.12-slim AS build
# kenlm is built from source where it has no wheel, and reads a compressed model only if it finds that codec's headers.
RUN apt-get update \
    && apt-get install -y --no-install-recommends build-essential cmake zlib1g-dev libbz2-dev liblzma-dev \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /source/
COPY workers /source/workers
RUN python -m venv /opt/syscomb && /opt/syscomb/bin/pip install --no-cache-dir "/source[aws,lm,plot]"

FROM python:3.12-slim
COPY --from=build /opt/syscomb /opt/syscomb
# numba keys its cache by processor. A generic target makes the kernels compiled here valid on every node.
ENV PATH=/opt/syscomb/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/syscomb \
    NUMBA_CPU_NAME=generic \
    SYSCOMB_METRICS_HOST=0.0.0.0 \
    SYSCOMB_METRICS_PORT=9400
RUN useradd --uid 10001 syscomb && install -d -o syscomb /var/cache/syscomb
USER 10001
# Running the commands once, on made-up text, compiles their kernels into the cache. A short text would be interpreted.
RUN cd "$(mktemp -d)" \
    && printf 'The tide turns at Dover.\nWe wait for the tide.\n' > a.txt && tr A-Z a-z < a.txt > b.txt \
    && yes "The tide turns at Dover." | head -n 5000 > long.txt && syscomb combine a=long.txt b=long.txt c=long.txt -o out.txt \
    && syscomb case train a.txt -o case && syscomb case restore b.txt --model case
EXPOSE 9400
ENTRYPOINT ["syscomb"]
CMD ["--help"]
