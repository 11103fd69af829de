#include "base/worker_stats.h"

bool worker_report_is_current(const struct worker_report *report, int64_t now_ns)
{
    return report->seen_ns != 0 && now_ns - report->seen_ns < NS_PER_S;
}

struct worker_stats worker_stats_sum(const struct worker_report *reports, int64_t now_ns)
{
    struct worker_stats stats = { 0 };

    for (int i = 0; i < INSTANCE_WORKERS_MAX; i++) {
        if (worker_report_is_current(&reports[i], now_ns)) {
            const int64_t reload = reports[i].reload;
            if (stats.workers++ == 0 || reload < stats.reload)
                stats.reload = reload;
            stats.connections += reports[i].connections;
            stats.parked += reports[i].parked;
        }
    }
    return stats;
}

bool worker_stats_include(const struct worker_report *reports, int pid, int64_t now_ns)
{
    for (int i = 0; i < INSTANCE_WORKERS_MAX; i++)
        if (reports[i].pid == pid && worker_report_is_current(&reports[i], now_ns))
            return true;
    return false;
}
