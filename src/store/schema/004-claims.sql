-- A visit to a link with max_visits, kept for some minutes. It lets a visit whose COMMIT went
-- unanswered be recognised, and one that was not delivered be given back exactly once. Nothing
-- here tells who the visitor was.
CREATE TABLE IF NOT EXISTS visit_claims (
    id         BIGINT NOT NULL PRIMARY KEY,  -- Two submissions of one password form share it.
    ticket     BIGINT,  -- Random, for the request that may give the visit back; NULL if none may.
    claimed_at BIGINT NOT NULL,
    KEY by_age (claimed_at)
) ENGINE = InnoDB;
