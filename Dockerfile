FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && python -m venv /opt/venv
WORKDIR /source
COPY . .
RUN /opt/venv/bin/pip install --no-cache-dir --constraint requirements.txt ".[dask]"

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 10001 market && install --directory --owner market /data
COPY --from=build /opt/venv /opt/venv
USER market
WORKDIR /home/market
ENV PATH=/opt/venv/bin:$PATH \
    HYBRIDMARKET_HOST=0.0.0.0 \
    HYBRIDMARKET_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/home/market/.cache/numba
# Compile the engine now, so that a node starts in seconds.
RUN python -c "from hybridmarket.engine import warm_up; warm_up()"
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz', timeout=4)"]
CMD ["hybridmarket", "serve"]
