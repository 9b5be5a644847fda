#include "results/import/window.h"

#include "results/base/error.h"
#include "results/base/values.h"
#include "results/import/parsing/scan.h"

#define NS_PER_DAY (86400 * NS_PER_S)

static bool parse_date(const GMatchInfo *match, bool is_end, Bound *bound) {
    enum { YEAR = 1, MONTH, DAY, HOUR, MINUTE, SECONDS, ZONE_HOURS, ZONE_MINUTES, PARTS };
    g_auto(GStrv) found = g_match_info_fetch_all(match);
    const char *part[PARTS];
    for (guint i = 0; i < PARTS; i++)
        part[i] = i < g_strv_length(found) ? found[i] : "";
    bool is_utc = g_ascii_isalpha(*part[ZONE_HOURS]);
    g_autofree char *iso = g_strdup_printf(
        "%s-%02d-%02dT%02d:%s%s%s%s", part[YEAR], (int)g_ascii_strtoll(part[MONTH], NULL, 10),
        (int)g_ascii_strtoll(part[DAY], NULL, 10), (int)g_ascii_strtoll(part[HOUR], NULL, 10),
        *part[MINUTE] ? part[MINUTE] : "00", *part[SECONDS] ? part[SECONDS] : ":00",
        is_utc || !*part[ZONE_HOURS] ? "Z" : part[ZONE_HOURS],
        is_utc || !*part[ZONE_HOURS] ? ""
        : *part[ZONE_MINUTES]        ? part[ZONE_MINUTES]
                                     : "00");
    g_autoptr(GDateTime) checked = g_date_time_new_from_iso8601(iso, NULL);
    const char *at = iso;
    bound->kind = *part[ZONE_HOURS] ? BOUND_DATE : BOUND_LOCAL_DATE;
    if (!checked || !scan_iso_date(&at, &bound->time_ns))
        return false;
    bound->time_ns += is_end && !*part[HOUR] ? NS_PER_DAY - 1 : 0;
    return true;
}

bool window_parse_bound(const char *text, bool is_end, Bound *bound, GError **error) {
    *bound = (Bound){BOUND_NONE, 0};
    if (!text)
        return true;
    g_autoptr(GRegex) date = g_regex_new("^\\s*(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)"
                                         "(?:[T _]+(\\d\\d?):(\\d\\d)(:\\d\\d(?:[.,]\\d+)?)?)?"
                                         "\\s*(?:(Z|UTC|GMT|[-+]\\d\\d):?(\\d\\d)?)?\\s*$",
                                         G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double seconds;
    if (g_regex_match(date, text, 0, &match))
        return parse_date(match, is_end, bound) ||
               value_error(error, "\"%s\" is no date from 1970 to 2099", text);
    if (!value_parse_moment(text, &seconds, NULL) || seconds * 1e9 > (double)SCAN_TIME_MAX_NS)
        return value_error(error,
                           "\"%s\" is neither an uptime such as 90s or 1.5h, nor a date with the "
                           "year first such as 2026-01-05 10:30",
                           text);
    *bound = (Bound){BOUND_UPTIME, llround(seconds * 1e9)};
    return true;
}

/* Sets the bound's time in the run's clock, or returns why there is none. */
static const char *place_bound(Bound bound, const JvmRun *run, gint64 *time_ns) {
    if (bound.kind == BOUND_NONE)
        return NULL;
    if (run->clock == LOG_CLOCK_NONE)
        return "it has no timestamps to select by";
    if (bound.kind == BOUND_UPTIME) {
        if (run->clock != LOG_CLOCK_UPTIME && !run->shows_start)
            return "it has no uptime, and does not show the program's start; select by date";
        *time_ns = bound.time_ns + (run->clock == LOG_CLOCK_UPTIME ? 0 : run->first_ns);
        return NULL;
    }
    if (run->first_date_ns == NO_TIME)
        return "it has no dates; select by uptime, such as 90s";
    if (bound.kind == BOUND_DATE && !run->format->dates_are_utc)
        return "its dates have no zone, so give the date without one";
    gint64 date_ns = bound.time_ns - (bound.kind == BOUND_LOCAL_DATE ? run->zone_s * NS_PER_S : 0);
    *time_ns = run->first_ns + (date_ns - run->first_date_ns);
    return NULL;
}

bool window_apply(const Window *window, JvmRun *run, GError **error) {
    if (!jvm_run_has_events(run) || (!window->from.kind && !window->to.kind))
        return true;
    gint64 from_ns = run->first_ns, to_ns = run->last_ns;
    const char *problem =
        place_bound(window->from, run, &from_ns) ?: place_bound(window->to, run, &to_ns);
    if (problem) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s: %s",
                    (const char *)run->files->pdata[0], problem);
        return false;
    }
    window_cut(run, MAX(from_ns, run->first_ns), MIN(to_ns, run->last_ns));
    return true;
}

void window_cut(JvmRun *run, gint64 from_ns, gint64 to_ns) {
    /* The other events are timed by their pause's end, so the window moves past a pause's end. */
    gint64 events_from_ns = from_ns, events_to_ns = to_ns;
    for (guint i = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        if (pause->start_ns < from_ns && !pause->stall)
            events_from_ns = MAX(events_from_ns, pause->end_ns + 1);
        else if (pause->start_ns >= from_ns && pause->start_ns <= to_ns)
            events_to_ns = MAX(events_to_ns, pause->end_ns);
    }
    series_keep(run->pauses, from_ns, to_ns);
    for (size_t i = SERIES_PAUSES + 1; i < SERIES_COUNT; i++)
        series_keep(run->series[i], events_from_ns, events_to_ns);
    if (run->pauses->len)
        events_from_ns = MIN(events_from_ns, series_time_ns(run->pauses, 0));
    if (run->first_date_ns != NO_TIME)
        run->first_date_ns += events_from_ns - run->first_ns;
    run->first_ns = events_from_ns;
    run->last_ns = events_to_ns;
}
