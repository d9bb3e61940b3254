FROM debian:bookworm-slim

WORKDIR /opt/glyphann
COPY . .
RUN PIP_NO_CACHE_DIR=1 scripts/install \
    && .venv/bin/python -c 'import fann2.libfann' \
    && apt-mark manual python3 libfann2 \
    && apt-get purge -qq --auto-remove g++ swig python3-dev libfann-dev \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data glyphann \
    && install -d -o glyphann /data

ENV PATH=/opt/glyphann/.venv/bin:$PATH GLYPHANN_HOME=/data MPLCONFIGDIR=/tmp/matplotlib
USER glyphann
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health', timeout=5)"]
CMD ["glyphann", "serve", "--host", "0.0.0.0"]
