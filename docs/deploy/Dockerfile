# From the project's root: docker build -f docs/deploy/Dockerfile -t boonbane .
FROM python:3.15-slim
COPY pyproject.toml README.md LICENSE /src/
COPY bot /src/bot
COPY cogs /src/cogs
COPY data /src/data
RUN pip install --no-cache-dir /src && useradd --system boonbane && install -d -o boonbane /data
USER boonbane
WORKDIR /data
VOLUME /data
ENV BOONBANE_DATABASE=/data/boonbane.db PYTHONUNBUFFERED=1
ENTRYPOINT ["boonbane"]
CMD ["run"]
