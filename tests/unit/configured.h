/* configured.h: settings for a test, from variables or from the text of a file. */
#pragma once

#include <stdlib.h>
#include <unistd.h>

#include "config/load.h"
#include "unit.h"

/* Settings with the given "RUNNEL_NAME=value" strings, which must be valid. */
#define configured(...) configured_by(NULL, VARIABLES(__VA_ARGS__))
#define VARIABLES(...) ((char *const[]){ __VA_ARGS__ __VA_OPT__(, ) NULL })

static inline void release_settings(void *settings)
{
    settings_release(settings);
}

static inline void remove_file(void *path)
{
    unlink(path);
}

/* The path of a file that lasts as long as the arena. */
static inline const char *file_with(struct slice content)
{
    char *path = (char *)arena_copy(&arena, SLICE("/tmp/runnel-test-XXXXXX")).ptr;
    int descriptor = mkstemp(path);

    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, content.ptr, content.len), content.len);
    close(descriptor);
    arena_adopt(&arena, path, remove_file);
    return path;
}

static inline const struct settings *configured_by(const char *path, char *const *environment)
{
    const struct settings *settings = NULL;

    if (settings_load(path, environment, &error, &settings) != ST_OK)
        fail_msg("%s", error.detail);
    arena_adopt(&arena, (void *)settings, release_settings);
    return settings;
}

static inline const struct settings *configured_by_text(const char *content)
{
    return configured_by(file_with(slice_of(content)), NULL);
}
