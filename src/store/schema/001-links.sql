-- Times are milliseconds since 1970 in UTC. Text is UTF-8, compared byte by byte.

-- The counter that numbers all changes. A writer locks this row until it commits, so numbers
-- become visible in order.
CREATE TABLE IF NOT EXISTS counter (
    id          TINYINT NOT NULL PRIMARY KEY,
    epoch       BIGINT NOT NULL,  -- Renewed when the database is restored.
    last_change BIGINT NOT NULL,
    keys_change BIGINT NOT NULL   -- The last change to any key.
) ENGINE = InnoDB;

INSERT IGNORE INTO counter
VALUES (1, CONV(LEFT(SHA2(CONCAT(UUID(), RAND()), 256), 15), 16, 10) + 1, 0, 0);

-- A deleted link stays, as a tombstone.
CREATE TABLE IF NOT EXISTS links (
    id              BIGINT NOT NULL PRIMARY KEY,  -- The number of the change that created it.
    change_no       BIGINT NOT NULL,
    domain          VARBINARY(253) NOT NULL DEFAULT '',  -- Empty for the default domain.
    code            VARBINARY(255) NOT NULL,
    target          BLOB NOT NULL,
    title           VARBINARY(4000) NOT NULL DEFAULT '',
    tags            VARBINARY(4000) NOT NULL DEFAULT '',  -- One per line.
    owner           VARBINARY(64) NOT NULL DEFAULT '',
    created_by      VARBINARY(128) NOT NULL DEFAULT '',
    password_hash   VARBINARY(128) NOT NULL DEFAULT '',
    created_at      BIGINT NOT NULL,
    updated_at      BIGINT NOT NULL,
    expire_at       BIGINT,
    valid_from      BIGINT,
    max_visits      BIGINT,
    used_visits     BIGINT NOT NULL DEFAULT 0,  -- Counted only while there is a max_visits.
    redirect_status SMALLINT,
    forward_query   BOOLEAN NOT NULL DEFAULT FALSE,
    disabled        BOOLEAN NOT NULL DEFAULT FALSE,
    banned          BOOLEAN NOT NULL DEFAULT FALSE,  -- Disabled by an admin, for good.
    deleted         BOOLEAN NOT NULL DEFAULT FALSE,
    freed           BOOLEAN NOT NULL DEFAULT FALSE,  -- Anyone may take the deleted code.
    edited          BOOLEAN NOT NULL DEFAULT FALSE,  -- A cache may hold an older value.
    request_key     BIGINT,  -- Digests of the owner's Idempotency-Key,
    request_digest  BIGINT,  -- and of what that request asked for.
    target_hash     INT UNSIGNED NOT NULL DEFAULT 0,
    host            VARBINARY(255) NOT NULL DEFAULT '',  -- Of the target.
    terms           BLOB NOT NULL DEFAULT '',  -- Its rows of link_terms, each between newlines.
    UNIQUE KEY by_code (code, domain),
    UNIQUE KEY by_request (request_key),
    KEY by_change (change_no),
    KEY by_age (created_at),
    KEY by_owner (owner, created_at),
    KEY by_target (target_hash)
) ENGINE = InnoDB;

-- The search index: words, tags and rare properties. Links are grouped in volumes of 65,536 ids,
-- so that new rows land in a small, recent part of the table however large it grows.
CREATE TABLE IF NOT EXISTS link_terms (
    volume     INT NOT NULL,
    term       VARBINARY(255) NOT NULL,
    link_id    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (volume, term, created_at, link_id)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS link_history (
    link_id    BIGINT NOT NULL,
    change_no  BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    changed_by VARBINARY(128) NOT NULL,
    action     VARBINARY(16) NOT NULL,
    previous   MEDIUMBLOB NOT NULL,  -- JSON: the former values of the fields that changed.
    PRIMARY KEY (link_id, change_no)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS api_keys (
    id           VARBINARY(16) NOT NULL PRIMARY KEY,  -- Public: names the key in lists.
    digest       BINARY(16) NOT NULL UNIQUE,
    owner        VARBINARY(64) NOT NULL,
    role         VARBINARY(16) NOT NULL,
    label        VARBINARY(255) NOT NULL,
    yourls_token VARBINARY(64) NOT NULL,  -- Only an adopted token is kept readable.
    created_at   BIGINT NOT NULL,
    revoked_at   BIGINT
) ENGINE = InnoDB;

-- Running instances report here, and so learn of each other.
CREATE TABLE IF NOT EXISTS instances (
    name    VARBINARY(255) NOT NULL PRIMARY KEY,
    seen_at BIGINT NOT NULL  -- By the database's clock.
) ENGINE = InnoDB;
