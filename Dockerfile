# Any Debian or Ubuntu image whose `python` is 3.15, with venv.
ARG BASE_IMAGE=python:3.15-slim

FROM $BASE_IMAGE AS build
ARG TORCH_INDEX_URL=https://download.pytorch.org/whl/cpu
# For everything else. Unless it is given, pip uses the base image's index.
ARG PIP_INDEX_URL
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
# Torch comes first and alone: PyPI's build brings gigabytes of CUDA, and this layer seldom changes.
COPY constraints.txt .
RUN python -m venv /opt/asktell \
    && /opt/asktell/bin/pip install --constraint constraints.txt --no-deps \
        --index-url "$TORCH_INDEX_URL" torch
COPY . .
RUN /opt/asktell/bin/pip install --constraint constraints.txt .

FROM $BASE_IMAGE
RUN useradd --uid 10001 --user-group --home-dir /data asktell \
    && install --directory --owner asktell --group asktell --mode 700 /data
COPY --from=build /opt/asktell /opt/asktell
# The key's file is only a path.
# hadolint ignore=DL3064
ENV PATH=/opt/asktell/bin:$PATH \
    ASKTELL_HOST=0.0.0.0 \
    ASKTELL_PORT=8000 \
    ASKTELL_DATABASE=sqlite:////data/asktell.db \
    ASKTELL_API_KEY_FILE=/data/api-key \
    ASKTELL_LOG_FORMAT=json
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=2m \
    CMD ["python", "-Ic", "import app.settings as s, urllib.request as u; u.build_opener(u.ProxyHandler({})).open(f'http://127.0.0.1:{s.Settings().port}/health')"]
CMD ["asktell", "serve"]
