# The services talk through unix sockets, in volumes that they share. Only nginx listens on a port.
name: runnel

services:
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports:
      - 127.0.0.1:${PORT:-80}:80
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ../conf/nginx:/etc/nginx/snippets:ro
      - runnel-socket:/run/runnel
    depends_on:
      runnel: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1/healthz"]
      interval: 5s

  runnel:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    restart: unless-stopped
    # For webhooks, link checks and sign-on. Without those, `network_mode: none` can replace it.
    networks: [outbound]
    # The database knows an instance by its host's name.
    hostname: runnel
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    shm_size: 256m
    stop_grace_period: 1m
    environment:
      RUNNEL_BASE_URL: ${BASE_URL:-http://localhost}
      RUNNEL_ANONYMOUS_CREATE: ${ANONYMOUS_CREATE:-true}
      RUNNEL_DATABASE_PASSWORD: ${DATABASE_PASSWORD:-runnel}
      RUNNEL_MEMCACHED: /run/memcached/memcached.sock
      # The images share no group, and only nginx mounts the socket's volume.
      RUNNEL_LISTEN_MODE: "0666"
    volumes:
      - runnel-socket:/run/runnel
      - mariadb-socket:/run/mysqld
      - memcached-socket:/run/memcached
    depends_on:
      mariadb: {condition: service_healthy}
      memcached: {condition: service_healthy}

  mariadb:
    image: mariadb:10.11
    restart: unless-stopped
    network_mode: none
    stop_grace_period: 1m
    environment:
      MARIADB_DATABASE: runnel
      MARIADB_USER: runnel
      MARIADB_PASSWORD: ${DATABASE_PASSWORD:-runnel}
      MARIADB_RANDOM_ROOT_PASSWORD: "yes"
    volumes:
      - database:/var/lib/mysql
      - mariadb-socket:/run/mysqld
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 5s
      start_period: 2m

  memcached:
    image: memcached:1.6-alpine
    restart: unless-stopped
    network_mode: none
    command: [memcached, -m, "256", -s, /tmp/memcached.sock, -a, "0666"]
    volumes:
      # The one directory that this image's user may write to.
      - memcached-socket:/tmp
    healthcheck:
      test: [CMD, test, -S, /tmp/memcached.sock]
      interval: 5s

networks:
  outbound:

volumes:
  database:
  mariadb-socket:
  memcached-socket:
  runnel-socket:
