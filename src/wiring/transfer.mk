librunnel_a_SOURCES += \
    src/cli/export.c \
    src/cli/import.c \
    src/http/transfer.c \
    src/store/backup.c \
    src/store/bulk.c \
    src/store/origins.c \
    src/store/yourls.c \
    src/transfer/backup.c \
    src/transfer/cell.c \
    src/transfer/columns.c \
    src/transfer/date.c \
    src/transfer/entry.c \
    src/transfer/entry_read.c \
    src/transfer/export.c \
    src/transfer/feed.c \
    src/transfer/feed_rows.c \
    src/transfer/import.c \
    src/transfer/merge.c \
    src/transfer/place.c \
    src/transfer/report.c \
    src/transfer/restore.c \
    src/transfer/restore_parts.c \
    src/transfer/run.c \
    src/transfer/seen.c \
    src/transfer/sheet.c \
    src/transfer/source_csv.c \
    src/transfer/source_kutt.c \
    src/transfer/stock.c \
    src/transfer/verify.c \
    src/transfer/window.c \
    src/transfer/yourls.c

check_PROGRAMS += tests/unit/cell tests/unit/entry tests/unit/sheet
