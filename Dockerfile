FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/trunfo \
    && /opt/trunfo/bin/pip install --no-cache-dir --constraint constraints.txt ".[cluster]"

FROM python:3.13-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /data trunfo \
    && install --directory --owner trunfo --mode 700 /data
COPY --from=build /opt/trunfo /opt/trunfo
ENV PATH=/opt/trunfo/bin:$PATH TRUNFO_DATA=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# By itself, the image runs the whole site on SQLite. docker-compose.yml gives each role its own.
CMD ["trunfo", "serve", "--host", "0.0.0.0"]
