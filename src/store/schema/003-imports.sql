-- What another shortener last said of each imported link: the base of the three-way merge by
-- which `runnel import --sync` tells its edits and clicks from those made here.
CREATE TABLE IF NOT EXISTS link_origins (
    link_id    BIGINT NOT NULL PRIMARY KEY,
    digests    VARBINARY(255) NOT NULL,  -- Four bytes for each field.
    visits     BIGINT NOT NULL,
    bot_visits BIGINT NOT NULL,
    log_end    BIGINT NOT NULL,  -- The last row of the source's visit log that visits includes,
    log_read   BIGINT NOT NULL   -- and the last that has been brought in.
) ENGINE = InnoDB;
