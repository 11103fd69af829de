-- Raised with each lock, so that Galera sees it.
ALTER TABLE visit_calendar ADD COLUMN IF NOT EXISTS turn BIGINT NOT NULL DEFAULT 0;
