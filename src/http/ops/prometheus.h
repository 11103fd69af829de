/* prometheus.h: a status report in Prometheus's text format. */
#pragma once

#include "base/json.h"

#define PROMETHEUS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

struct slice prometheus_write(json_object *report, struct arena *arena);
