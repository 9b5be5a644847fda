/* Running sums make a regression over any window cost the same. */
#include "results/traces/forecast.h"

#include <gsl/gsl_statistics_double.h>

#define MIB 1048576.0
/* Logs round to megabytes. A greater fall of the old space is reclamation. */
#define ROUNDING_BYTES (2 * MIB)
/* The naive forecast is more often the better, so the regression must win twice to replace it. */
#define CLEAR_LEAD 1.5

/* These sum the rows so far: seconds (t), and MiB of young allocation (y) and old growth (g). */
typedef struct {
    long double t, y, g, tt, yy, ty, yg;
} Sums;

typedef struct {
    double time_s, room_bytes;
    guint rows;             /* the rows up to and including this collection */
    double regression_lead; /* by how much it has beaten the naive forecast so far */
} Major;

struct Forecaster {
    GArray *sums; /* Sums: element n covers the first n rows */
    GArray *majors;
    Derivation so_far;
    double origin_s, allocated_bytes, growth_bytes;
    double old_bytes, committed_bytes; /* of the old space, or of a heap without generations */
    double late_bytes;                 /* reclaimed since the last major collection */
    double level_bytes;                /* `old_bytes` when that collection began */
    bool has_minors, has_generations;
};

Forecaster *forecaster_new(void) {
    Forecaster *self = g_new(Forecaster, 1);
    *self = (Forecaster){.sums = g_array_new(FALSE, TRUE, sizeof(Sums)),
                         .majors = g_array_new(FALSE, FALSE, sizeof(Major)),
                         .so_far = DERIVATION_START,
                         .origin_s = NAN,
                         .old_bytes = NAN,
                         .committed_bytes = NAN,
                         .level_bytes = NAN};
    g_array_set_size(self->sums, 1);
    return self;
}

void forecaster_free(Forecaster *self) {
    g_array_unref(self->sums);
    g_array_unref(self->majors);
    g_free(self);
}

static void add_row(Forecaster *self, double time_s, double allocated_bytes) {
    self->origin_s = fmin(self->origin_s, time_s);
    long double t = time_s - self->origin_s, y = allocated_bytes / MIB,
                g = self->growth_bytes / MIB;
    Sums s = g_array_index(self->sums, Sums, self->sums->len - 1);
    s = (Sums){s.t + t, s.y + y, s.g + g, s.tt + t * t, s.yy + y * y, s.ty + t * y, s.yg + y * g};
    g_array_append_val(self->sums, s);
}

static void move_old(Forecaster *self, double bytes, bool may_grow) {
    double change = bytes - self->old_bytes;
    if (change < -ROUNDING_BYTES || (change < 0 && !may_grow))
        self->late_bytes -= change;
    else if (!isnan(change))
        self->growth_bytes += change;
    self->old_bytes = isnan(bytes) ? self->old_bytes : bytes;
}

static void add_sample(Forecaster *self, const TracePoint *point) {
    const DerivedBytes *last = &self->so_far.last;
    double since_bytes = isnan(last->young) ? derived_growth(last->heap, point->heap.used_bytes)
                                            : derived_growth(last->young, point->young.used_bytes);
    if (isnan(since_bytes))
        return;
    if (!self->has_minors && isnan(last->young))
        move_old(self, fmax(point->heap.used_bytes, self->old_bytes), true);
    add_row(self, (double)point->time_ns / 1e9, self->allocated_bytes + since_bytes);
}

/* Predicts the old space's occupancy at the next major collection. One that found the space under
 * half full is taken to be explicit, unless the last one came at about that level too. */
static double next_level(const Forecaster *self, EventClass kind, double committed_bytes) {
    const double alike = 0.25;
    double level = self->old_bytes;
    if (kind == EVENT_MARKED || isnan(committed_bytes + self->committed_bytes))
        return level;
    if (level >= self->committed_bytes / 2)
        return level + committed_bytes - self->committed_bytes;
    return fabs(level - self->level_bytes) <= alike * level ? level : committed_bytes;
}

/* After a concurrent cycle, as much is expected to be reclaimed later as after the last. */
static void add_major(Forecaster *self, const TracePoint *point, EventClass kind) {
    bool generational = !isnan(point->old.used_bytes);
    const TraceSpace *space = generational ? &point->old : &point->heap;
    if (generational || !self->has_minors)
        move_old(self, space->before_bytes, true);
    double level = next_level(self, kind, generational ? space->committed_bytes : NAN);
    self->level_bytes = self->old_bytes;
    if (generational || !self->has_minors || kind == EVENT_MAJOR)
        self->old_bytes = space->used_bytes;
    else
        self->old_bytes -= fmax(space->before_bytes - space->used_bytes, 0);
    Major major = {(double)point->time_ns / 1e9,
                   level - self->old_bytes + (kind == EVENT_MARKED ? self->late_bytes : 0), 0, 0};
    g_array_append_val(self->majors, major);
    self->late_bytes = 0;
}

/* The lead is a fading count of the regression's wins less its losses, so that no single miss
 * decides. The first forecast has no naive rival, and is held against a usual error instead. */
static void judge_last_forecasts(Forecaster *self) {
    const double memory = 0.9, usual_percent = 20;
    guint newest = self->majors->len - 1;
    if (newest == 0)
        return;
    Major *major = &g_array_index(self->majors, Major, newest);
    double regression = fabs(forecaster_error(self, newest - 1, AUTO_ROWS));
    double naive =
        newest == 1 ? usual_percent : fabs(forecaster_error(self, newest - 1, WINDOW_NAIVE));
    major->regression_lead =
        memory * major[-1].regression_lead + (regression < naive) - (regression > naive);
}

bool forecaster_add(Forecaster *self, const TracePoint *point) {
    EventClass kind;
    Derived row = trace_derive(&self->so_far, point, &kind);
    if (kind == EVENT_SAMPLE) {
        add_sample(self, point);
        return false;
    }
    self->has_minors |= event_is_minor(kind);
    self->allocated_bytes +=
        fmax(isnan(row.young_allocated_bytes) ? row.allocated_bytes : row.young_allocated_bytes, 0);
    if (trace_is_abandoned(&self->has_generations, point, kind))
        return false;
    if (event_is_major(kind))
        add_major(self, point, kind);
    else if (event_is_minor(kind))
        move_old(self,
                 isnan(point->old.used_bytes) ? point->heap.used_bytes : point->old.used_bytes,
                 kind == EVENT_MINOR);
    else
        return false;
    if (!isnan(point->old.committed_bytes))
        self->committed_bytes = point->old.committed_bytes;
    /* A major collection with generations hides what it promoted, so it is no row of its own. */
    if (event_is_minor(kind) || !self->has_minors)
        add_row(self, (double)point->time_ns / 1e9, self->allocated_bytes);
    if (event_is_major(kind)) {
        g_array_index(self->majors, Major, self->majors->len - 1).rows = self->sums->len - 1;
        judge_last_forecasts(self);
    }
    return event_is_major(kind);
}

guint forecaster_majors(const Forecaster *self) {
    return self->majors->len;
}

double forecaster_major_s(const Forecaster *self, guint major) {
    return g_array_index(self->majors, Major, major).time_s;
}

/* Returns NAN for a covariance that is negative, or within the rounding error of its sums. */
static long double covariance(long double ab, long double a, long double b, long double count,
                              long double whole_sum) {
    long double value = ab - a * b / count;
    return value > 1e-17L * fabsl(whole_sum) ? value : NAN;
}

static double regress(const Forecaster *self, const Major *now, guint window) {
    guint count = MIN(window, now->rows);
    if (count < 2 || !(now->room_bytes > 0))
        return NAN;
    const Sums *a = &g_array_index(self->sums, Sums, now->rows - count);
    const Sums *b = &g_array_index(self->sums, Sums, now->rows);
    long double t = b->t - a->t, y = b->y - a->y, g = b->g - a->g;
    long double growth_per_allocation = covariance(b->yg - a->yg, y, g, count, b->yg) /
                                        covariance(b->yy - a->yy, y, y, count, b->yy);
    long double allocation_per_s = covariance(b->ty - a->ty, t, y, count, b->ty) /
                                   covariance(b->tt - a->tt, t, t, count, b->tt);
    return now->time_s + (double)(now->room_bytes / MIB / growth_per_allocation / allocation_per_s);
}

double forecaster_next_s(const Forecaster *self, guint major, guint window) {
    const Major *now = &g_array_index(self->majors, Major, major);
    double naive_s = major ? 2 * now->time_s - now[-1].time_s : NAN;
    if (window != WINDOW_AUTO)
        return window == WINDOW_NAIVE ? naive_s : regress(self, now, window);
    double regression_s = regress(self, now, AUTO_ROWS);
    return isnan(naive_s) || (now->regression_lead > CLEAR_LEAD && !isnan(regression_s))
               ? regression_s
               : naive_s;
}

double forecaster_error(const Forecaster *self, guint major, guint window) {
    double actual_s = major + 1 < self->majors->len ? forecaster_major_s(self, major + 1) : NAN;
    double error = 100 * (forecaster_next_s(self, major, window) - actual_s) /
                   (actual_s - forecaster_major_s(self, major));
    return isfinite(error) ? error : NAN;
}

ForecastScore forecaster_score(const Forecaster *self, guint window) {
    ForecastScore score = {0, 0, NAN, NAN, NAN};
    g_autofree double *errors = g_new(double, self->majors->len + 1);
    for (guint major = 0; major + 1 < self->majors->len; major++) {
        double error = forecaster_error(self, major, window);
        if (!isnan(error))
            errors[score.forecasts++] = error;
        else
            score.missing++;
    }
    if (score.forecasts == 0)
        return score;
    score.median_error = gsl_stats_median(errors, 1, score.forecasts);
    score.mean_absolute_error = 0;
    for (guint i = 0; i < score.forecasts; i++) {
        errors[i] = fabs(errors[i]);
        score.mean_absolute_error += errors[i] / score.forecasts;
    }
    score.median_absolute_error = gsl_stats_median(errors, 1, score.forecasts);
    return score;
}
