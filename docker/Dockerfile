FROM debian:12-slim AS build
WORKDIR /src
COPY conf/install-packages conf/packages conf/
RUN conf/install-packages build
COPY . .
RUN autoreconf --install && ./configure --sysconfdir=/etc && make -j"$(nproc)" runnel \
    && strip runnel

FROM debian:12-slim
RUN apt-get -qq update && apt-get -qq install --no-install-recommends \
        libcsv3 libfcgi0ldbl libglib2.0-0 libidn2-0 libinih1 libjson-c5 libmariadb3 libmaxminddb0 \
        libmd0 libmemcached11 libpng16-16 libqrencode4 libsodium23 libssl3 libunistring2 tzdata \
        ca-certificates libcjose0 libcurl4 libxml2 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin runnel \
    && install -d -o runnel -g runnel /run/runnel
COPY --from=build /src/runnel /src/docker/entrypoint /usr/local/bin/
COPY --from=build /src/conf/runnel.conf /etc/runnel/
USER 10001:10001
HEALTHCHECK --interval=5s --start-period=60s CMD ["runnel", "status"]
ENTRYPOINT ["entrypoint"]
CMD ["serve"]
