#include "transfer/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define AS_ROW(id, name, label) { name, label },
static const struct {
    const char *name, *label;
} tallies[] = { TALLIES(AS_ROW) };
#undef AS_ROW

const char *report_finding_name(enum finding kind)
{
    static const char *const names[] = { "warning", "rejected", "different" };

    return names[kind];
}

const char *report_tally_label(enum import_count tally)
{
    return tallies[tally].label;
}

void report_note(struct report *report, const char *format, ...)
{
    struct error note;
    va_list values;

    va_start(values, format);
    vsnprintf(note.detail, sizeof note.detail, format, values);
    va_end(values);
    error_set(&note, ST_OK, "%s", note.detail);
    for (size_t i = 0; i < report->note_count; i++)
        if (strcmp(report->notes[i].detail, note.detail) == 0)
            return;
    if (report->note_count < REPORT_NOTES_MAX)
        report->notes[report->note_count++] = note;
}

void report_progress(struct report *report, int64_t done, int64_t total)
{
    if (report->on_progress)
        report->on_progress(report, done, total);
}

void report_write(const struct report *report, json_object *object)
{
    json_add_str(object, "format", report->format);

    json_object *summary = json_add_object(object, "summary");
    for (size_t i = 0; i < TALLY_COUNT; i++)
        json_add_int(summary, tallies[i].name, report->tally[i]);

    json_object *notes = json_add_array(object, "notes");
    for (size_t i = 0; i < report->note_count; i++)
        json_add_str(notes, NULL, report->notes[i].detail);
}
