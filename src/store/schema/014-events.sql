-- See store/leases.h.
CREATE TABLE IF NOT EXISTS leases (
    duty     VARBINARY(32) NOT NULL PRIMARY KEY,
    holder   VARBINARY(255) NOT NULL,
    until_at BIGINT NOT NULL  -- By the database's clock.
) ENGINE = InnoDB;
