#include "base/census.h"

bool worker_report_is_current(const struct worker_report *report, int64_t now_ns)
{
    return report->seen_ns != 0 && now_ns - report->seen_ns < NS_PER_S;
}

struct census census_take(const struct worker_report *reports, int64_t now_ns)
{
    struct census census = { 0 };

    for (int i = 0; i < INSTANCE_WORKERS_MAX; i++) {
        if (worker_report_is_current(&reports[i], now_ns)) {
            const int64_t reload = reports[i].reload;
            if (census.workers++ == 0 || reload < census.reload)
                census.reload = reload;
            census.connections += reports[i].connections;
            census.parked += reports[i].parked;
        }
    }
    return census;
}

bool census_includes(const struct worker_report *reports, int pid, int64_t now_ns)
{
    for (int i = 0; i < INSTANCE_WORKERS_MAX; i++)
        if (reports[i].pid == pid && worker_report_is_current(&reports[i], now_ns))
            return true;
    return false;
}
