-- See store/leases.h.
CREATE TABLE IF NOT EXISTS leases (
    duty     VARBINARY(32) NOT NULL PRIMARY KEY,
    holder   VARBINARY(255) NOT NULL,
    until_at BIGINT NOT NULL  -- By the database's clock.
) ENGINE = InnoDB;

-- The id of the last event that has no change number of its own, and the id after which the feed
-- begins. See store/events.h.
ALTER TABLE counter ADD COLUMN IF NOT EXISTS last_event BIGINT NOT NULL DEFAULT 0,
                    ADD COLUMN IF NOT EXISTS events_after BIGINT NOT NULL DEFAULT 0;

CREATE TABLE IF NOT EXISTS events (
    id           BIGINT NOT NULL PRIMARY KEY,
    type         TINYINT NOT NULL,
    happened_at  BIGINT NOT NULL,
    link_id      BIGINT,
    domain       VARBINARY(253) NOT NULL,
    code         VARBINARY(255) NOT NULL,
    owner        VARBINARY(64) NOT NULL,
    team         VARBINARY(64) NOT NULL,
    is_protected BOOLEAN NOT NULL,  -- The link has had a password, then or since.
    data         MEDIUMBLOB NOT NULL,  -- Empty once the link is erased.
    KEY by_link (link_id)
) ENGINE = InnoDB;

-- Events that wait for their time, or for an id.
CREATE TABLE IF NOT EXISTS pending_events (
    serial  BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    type    TINYINT NOT NULL,
    due_at  BIGINT NOT NULL,
    link_id BIGINT,
    data    BLOB NOT NULL DEFAULT '',
    KEY by_due (due_at),
    KEY by_link (link_id)
) ENGINE = InnoDB;

-- The runs of ids that imports have taken.
CREATE TABLE IF NOT EXISTS event_imports (
    last_id     BIGINT NOT NULL PRIMARY KEY,
    after_id    BIGINT NOT NULL,
    imported_at BIGINT NOT NULL,
    is_large    BOOLEAN NOT NULL
) ENGINE = InnoDB;

-- How far the ids had come at some time in each hour, which tells what is old enough to go.
CREATE TABLE IF NOT EXISTS event_marks (
    hour    INT NOT NULL PRIMARY KEY,  -- Since 1970.
    last_id BIGINT NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS webhooks (
    id           VARBINARY(16) NOT NULL PRIMARY KEY,
    url          VARBINARY(2000) NOT NULL,
    label        VARBINARY(255) NOT NULL,
    events       VARBINARY(1000) NOT NULL,  -- One type per line.
    format       VARBINARY(16) NOT NULL,
    secret       VARBINARY(100) NOT NULL,
    disabled     BOOLEAN NOT NULL,
    created_at   BIGINT NOT NULL,
    position     BIGINT NOT NULL,  -- Every event up to this id has had its first attempt.
    behind_since BIGINT NOT NULL DEFAULT 0,  -- The time of an event that waits for its own.
    failures     BIGINT NOT NULL DEFAULT 0,  -- In a row.
    error        VARBINARY(400) NOT NULL DEFAULT ''
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS webhook_deliveries (
    id           BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    webhook_id   VARBINARY(16) NOT NULL,
    event_id     BIGINT NOT NULL,  -- 0 for a test.
    type         TINYINT NOT NULL,
    short_url    VARBINARY(2000) NOT NULL,  -- Of the event's link, if it has one.
    created_at   BIGINT NOT NULL,
    due_at       BIGINT,  -- Of the next attempt, if there is to be one.
    attempts     INT NOT NULL,
    attempted_at BIGINT NOT NULL,  -- This and the rest tell of the last attempt.
    took_ms      INT NOT NULL,
    status       SMALLINT NOT NULL,  -- 0 without a reply.
    error        VARBINARY(400) NOT NULL,  -- Empty if it was delivered.
    KEY by_webhook (webhook_id),
    KEY by_due (webhook_id, due_at),
    KEY by_attempts (webhook_id, attempts, due_at)
) ENGINE = InnoDB;

-- Loading a dump of an earlier release leaves these tables behind, and their rows would not fit its
-- links. The condition spares what is written once another host has finished this migration.
DELETE FROM events WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
DELETE FROM pending_events WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
DELETE FROM event_imports WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
DELETE FROM event_marks WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
DELETE FROM webhook_deliveries WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);

-- The feed begins here, and links that are yet to expire will say so (type 3).
UPDATE counter SET events_after = last_change * 1000
WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
UPDATE webhooks SET position = (SELECT events_after FROM counter)
WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
INSERT INTO pending_events (type, due_at, link_id)
SELECT 3, expire_at, id FROM links WHERE NOT deleted AND expire_at > UNIX_TIMESTAMP() * 1000
AND NOT EXISTS (SELECT 1 FROM migrations WHERE version = 14);
