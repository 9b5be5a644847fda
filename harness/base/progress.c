#include "harness/base/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "results/base/values.h"

#define ERASE_LINE "\r\033[K"
#define GREEN "\033[32m"
#define PLAIN "\033[0m"
enum { BAR_CELLS = 20, USUAL_COLUMNS = 80, LEAST_LINE_GAP_S = 5, LONGEST_LINE_GAP_S = 300 };

static void (*diverted_show)(const Progress *progress);

void progress_divert(void (*show)(const Progress *progress)) {
    diverted_show = show;
}

void progress_start(Progress *progress, const char *unit) {
    gint64 now_us = g_get_monotonic_time();
    *progress = (Progress){
        .unit = unit,
        .start_us = now_us,
        .last_line_us = now_us,
        .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
}

void progress_expect(Progress *progress, guint steps, double estimate_s) {
    progress->steps_left += steps;
    progress->estimate_left_s += estimate_s;
}

void progress_cancel(Progress *progress, guint steps, double estimate_s) {
    progress->steps_left -= MIN(steps, progress->steps_left);
    progress->estimate_left_s -= MIN(estimate_s, progress->estimate_left_s);
}

void progress_advance(Progress *progress, guint steps, double estimate_s) {
    progress_cancel(progress, steps, estimate_s);
    progress->steps_done += steps;
    progress->estimate_done_s += estimate_s;
}

double progress_elapsed_s(const Progress *progress) {
    return (double)(g_get_monotonic_time() - progress->start_us) / G_USEC_PER_SEC;
}

double progress_left_s(const Progress *progress) {
    const double prior_s = 1; /* keeps the first few trials from swinging the estimate */
    double elapsed_s = progress_elapsed_s(progress);
    double pace = (elapsed_s + prior_s) / (progress->estimate_done_s + prior_s);
    return MAX(progress->estimate_left_s * pace, progress->budget_s - elapsed_s);
}

static char *status_text(const Progress *progress, double *share) {
    double elapsed_s = progress_elapsed_s(progress), left_s = progress_left_s(progress);
    *share = left_s > 0 ? elapsed_s / (elapsed_s + left_s) : 1;
    g_autofree char *left = value_format_duration(left_s);
    if (progress->budget_s > 0)
        return g_strdup_printf("%u %s, up to %s left", progress->steps_done, progress->unit, left);
    return g_strdup_printf("%u/%u %s, about %s left", progress->steps_done,
                           progress->steps_done + progress->steps_left, progress->unit, left);
}

/* Prints as much as fits in *columns, and takes it off them. */
static void print_within(const char *text, int *columns) {
    g_autofree char *line = g_strdelimit(value_printable(text), "\n\t", ' ');
    const char *end = line;
    for (; *end; end = g_utf8_next_char(end)) {
        *columns -= g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1;
        if (*columns < 0)
            break;
    }
    fprintf(stderr, "%.*s", (int)(end - line), line);
}

static void draw_bar(double share, const char *status, const char *activity) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    /* One short of the width, so that the line never wraps. */
    int columns = (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1;
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = !no_colour || !*no_colour;

    gsize cells = (gsize)(share * BAR_CELLS);
    g_autofree char *done = g_strnfill(cells, '#'), *left = g_strnfill(BAR_CELLS - cells, '.');
    g_autofree char *rest = g_strdup_printf("%s] %s  %s", left, status, activity);
    fputs(ERASE_LINE, stderr);
    print_within("[", &columns);
    fputs(colour ? GREEN : "", stderr);
    print_within(done, &columns);
    fputs(colour ? PLAIN : "", stderr);
    print_within(rest, &columns);
}

void progress_show(Progress *progress, const char *activity) {
    if (diverted_show) {
        diverted_show(progress);
        return;
    }
    double share = 0;
    g_autofree char *status = status_text(progress, &share);
    if (progress->on_terminal) {
        draw_bar(share, status, activity);
        progress->drawn = true;
        return;
    }
    gint64 now_us = g_get_monotonic_time();
    gint64 gap_s = (now_us - progress->last_line_us) / G_USEC_PER_SEC;
    guint tenth = (guint)(share * 10);
    if (gap_s < (tenth > progress->last_tenth ? LEAST_LINE_GAP_S : LONGEST_LINE_GAP_S))
        return;
    fprintf(stderr, "gcstress: %s\n", status);
    progress->last_tenth = tenth;
    progress->last_line_us = now_us;
}

void progress_show_waiting(Progress *progress, const char *activity) {
    if (progress->on_terminal)
        draw_bar(0, "waiting", activity);
    progress->drawn = progress->on_terminal;
}

void progress_hide(Progress *progress) {
    if (progress->drawn)
        fputs(ERASE_LINE, stderr);
    progress->drawn = false;
}
