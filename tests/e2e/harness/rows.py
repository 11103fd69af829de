"""Links written straight to MariaDB, as by another host: no cache has heard of them."""

from .site import Site


def insert_link(site: Site, code: str, target: str) -> None:
    insert_rows(site, 1, "%s, %s", code, target)


def insert_links(site: Site, prefix: str, count: int) -> None:
    """For N from 1 to count, prefix followed by N leads to https://example.com/N."""
    insert_rows(site, count, "CONCAT(%s, seq), CONCAT('https://example.com/', seq)", prefix)


def insert_rows(site: Site, count: int, code_and_target: str, *values: str) -> None:
    with site.connect_sql() as connection, connection.cursor() as cursor:
        connection.begin()
        cursor.execute("SELECT last_change INTO @last FROM counter FOR UPDATE")
        cursor.execute(f"""INSERT INTO links (id, change_no, created_at, updated_at, code, target)
                           SELECT @last + seq, @last + seq, 1, 1, {code_and_target}
                           FROM seq_1_to_{count}""", values)
        cursor.execute("UPDATE counter SET last_change = @last + %s", count)
        connection.commit()
    site.settle()
