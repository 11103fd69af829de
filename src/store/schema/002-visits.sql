-- All-time totals. No other index, since a busy instance rewrites many rows every few seconds.
CREATE TABLE IF NOT EXISTS link_visits (
    link_id    BIGINT NOT NULL PRIMARY KEY,
    visits     BIGINT NOT NULL DEFAULT 0,
    bot_visits BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

-- One row holds all that is known of a link's day. hours and breakdowns are lines of kind, value
-- and count, with tabs between them.
CREATE TABLE IF NOT EXISTS visit_days (
    link_id    BIGINT NOT NULL,
    day        INT NOT NULL,  -- Since 1970, in UTC.
    visits     BIGINT NOT NULL,
    bot_visits BIGINT NOT NULL,
    hourly     BOOLEAN NOT NULL,  -- Whether hours holds anything.
    hours      BLOB NOT NULL,
    breakdowns MEDIUMBLOB NOT NULL,
    PRIMARY KEY (link_id, day),
    KEY by_day (hourly, day)
) ENGINE = InnoDB;

-- The last batch written from each instance's buffer, so that none is written twice.
CREATE TABLE IF NOT EXISTS visit_batches (
    buffer_id  BIGINT NOT NULL PRIMARY KEY,
    batch      BIGINT NOT NULL,
    written_at BIGINT NOT NULL
) ENGINE = InnoDB;
