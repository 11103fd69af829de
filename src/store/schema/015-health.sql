-- These are NULL until they say something, so together they add one byte to a link.
ALTER TABLE links
    ADD COLUMN IF NOT EXISTS health VARBINARY(8),
    ADD COLUMN IF NOT EXISTS broken_since BIGINT,
    ADD COLUMN IF NOT EXISTS broken_url BLOB,
    ADD COLUMN IF NOT EXISTS broken_status SMALLINT,
    ADD COLUMN IF NOT EXISTS broken_reason BLOB,
    ADD COLUMN IF NOT EXISTS title_fetched BOOLEAN;

-- When each link is next checked. See store/checks.h.
CREATE TABLE IF NOT EXISTS link_checks (
    link_id      BIGINT NOT NULL PRIMARY KEY,
    host         BIGINT NOT NULL,  -- A digest.
    priority     TINYINT NOT NULL,
    due_at       BIGINT NOT NULL,
    link_digest  BIGINT NOT NULL,
    plan_digest  BIGINT NOT NULL,
    strikes      TINYINT NOT NULL,
    checked_at   BIGINT NOT NULL,
    check_remark VARBINARY(400) NOT NULL,
    KEY by_queue (host, priority, due_at)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS check_queues (
    host     BIGINT NOT NULL,
    priority TINYINT NOT NULL,
    due_at   BIGINT NOT NULL,
    PRIMARY KEY (host, priority),
    KEY by_turn (priority, due_at)
) ENGINE = InnoDB;

-- The changes that the checker has made to links.
CREATE TABLE IF NOT EXISTS check_changes (
    change_no BIGINT NOT NULL PRIMARY KEY,
    link_id   BIGINT NOT NULL,
    edit_no   BIGINT NOT NULL,  -- The link's last change before it that was not the checker's.
    KEY by_link (link_id)
) ENGINE = InnoDB;

-- Loading a dump of an earlier release leaves these tables behind, and their rows would not fit its
-- links. The condition spares what is written once another host has finished this migration.
DELETE FROM link_checks WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 15);
DELETE FROM check_queues WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 15);
DELETE FROM check_changes WHERE NOT EXISTS (SELECT 1 FROM migrations WHERE version = 15);
