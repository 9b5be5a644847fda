#include "harness/base/turns.h"

#include <fcntl.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/base/freezer.h"
#include "platforms/probes/turn.h"
#include "results/base/error.h"

/* Noise drifts over tenths of a second, so turns must be much shorter. Each starts with cold
 * caches, so they must be much longer than the time to refill those. */
#define USUAL_TURN_S 0.020
/* Short trials get shorter turns, since noise does not cancel over only a few. */
enum { LEAST_CYCLES = 16 };

typedef struct {
    Contender *contender;
    Freezer *freezer; /* NULL unless it is alive */
    int socket;       /* to one that cooperates; otherwise -1 */
    double turn_s;
    double start_s; /* its own time when the turns began */
    bool is_measuring;
} Seat;

static void dismiss(Seat *seat) {
    if (seat->contender->process.id)
        process_finish(&seat->contender->process);
    g_clear_pointer(&seat->freezer, freezer_free);
    if (seat->socket >= 0)
        close(seat->socket);
    seat->socket = -1;
    seat->is_measuring = false;
}

/* Waits until its own time is `until_s`, or it reaches its next mark, ends or times out. */
static ProcessEvent await_own_time(Seat *seat, double until_s) {
    Contender *contender = seat->contender;
    uint64_t deadline_ns =
        process_ns_from_now(fmin(until_s, contender->timeout_s) - freezer_own_s(seat->freezer));
    ProcessEvent event = process_await(&contender->process, seat->socket, deadline_ns);
    char mark = 0;
    /* A process that ends closes its socket first. */
    if (event == PROCESS_WROTE && read(seat->socket, &mark, 1) != 1)
        return process_await(&contender->process, -1, deadline_ns);
    return event;
}

static void answer_mark(const Seat *seat) {
    if (seat->socket >= 0)
        send(seat->socket, "", 1, MSG_NOSIGNAL);
}

/* Leaves the contender stopped at the start of its measured interval, unless it ended before. */
static bool set_up(Seat *seat, int clock_fd, GError **error) {
    Contender *contender = seat->contender;
    int sockets[2] = {-1, 0};
    if (contender->cooperates && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return results_fail_errno(error, "take turns without", "a socket");
    seat->socket = sockets[0];
    seat->freezer = freezer_new(error);
    g_auto(GStrv) environment = g_strdupv(contender->environment) ?: g_get_environ();
    if (seat->freezer && contender->cooperates)
        environment = freezer_share_clock(seat->freezer, clock_fd, environment);
    ProcessOptions options = {.environment = (const char *const *)environment,
                              .small_pages = contender->small_pages,
                              .extra_fd = sockets[1],
                              .extra_fd_as = TURN_FD};
    bool started = seat->freezer && process_start((const char *const *)contender->argv, &options,
                                                  &contender->process, error);
    if (contender->cooperates)
        close(sockets[1]);
    if (!started)
        return false;
    freezer_attach(seat->freezer, contender->process.id);
    if (contender->cooperates && await_own_time(seat, INFINITY) != PROCESS_WROTE) {
        dismiss(seat);
        return true;
    }
    freezer_stop(seat->freezer);
    answer_mark(seat);
    seat->start_s = contender->cooperates ? freezer_own_s(seat->freezer) : 0;
    seat->is_measuring = true;
    return true;
}

/* Each turn is in proportion to the contender's expected time. */
static void size_turns(Seat *seats, guint count) {
    double logarithms = 0, most_cycles = INFINITY;
    for (guint i = 0; i < count; i++) {
        const Contender *contender = seats[i].contender;
        logarithms += log(contender->expected_s);
        most_cycles = fmin(most_cycles, contender->expected_s / contender->shortest_turn_s);
    }
    double cycles = fmin(fmax(exp(logarithms / count) / USUAL_TURN_S, LEAST_CYCLES), most_cycles);
    for (guint i = 0; i < count; i++)
        seats[i].turn_s = seats[i].contender->expected_s / cycles;
}

/* A turn ends when the sum of the turns is `until_s`, so one that ran over shortens the next.
 * `cpu` is where the turns of single threads take place, or -1. */
static void take_turn(Seat *seat, double until_s, int *cpu) {
    Contender *contender = seat->contender;
    if (until_s - contender->own_s < seat->turn_s / 2)
        return;
    freezer_continue(seat->freezer, *cpu);
    ProcessEvent event = await_own_time(seat, seat->start_s + until_s);
    if (event != PROCESS_ENDED) {
        freezer_stop(seat->freezer);
        int own_cpu = freezer_lone_cpu(seat->freezer);
        *cpu = own_cpu >= 0 ? own_cpu : *cpu;
    }
    double own_s = freezer_own_s(seat->freezer);
    contender->turns++;
    contender->own_s = own_s - seat->start_s;
    contender->cycles = contender->own_s / seat->turn_s;
    seat->is_measuring = event == PROCESS_RUNS;
    if (event == PROCESS_ENDED || own_s >= contender->timeout_s)
        dismiss(seat);
}

static guint count_measuring(const Seat *seats, guint count) {
    guint measuring = 0;
    for (guint i = 0; i < count; i++)
        measuring += seats[i].is_measuring;
    return measuring;
}

/* In a cycle, each contender that is still measuring has one turn. */
static void run_cycles(Seat *seats, guint count) {
    int cpu = -1;
    for (guint cycle = 1, left = 0;
         (left = count_measuring(seats, count)) > 0 && !process_is_interrupted(); cycle++)
        for (guint i = 0; i < count; i++)
            if (seats[i].is_measuring)
                take_turn(&seats[i], left > 1 ? cycle * seats[i].turn_s : INFINITY, &cpu);
}

static void wind_up(Seat *seat) {
    answer_mark(seat);
    freezer_continue(seat->freezer, -1);
    await_own_time(seat, INFINITY);
}

bool turns_run(Contender *contenders, guint count, guint first, const char *clock_library,
               GError **error) {
    int clock_fd = clock_library ? open(clock_library, O_RDONLY | O_CLOEXEC) : -1;
    if (clock_library && clock_fd < 0)
        return results_fail_errno(error, "take turns without", clock_library);
    g_autofree Seat *seats = g_new(Seat, count);
    for (guint i = 0; i < count; i++)
        seats[i] = (Seat){.contender = &contenders[(first + i) % count], .socket = -1};
    size_turns(seats, count);

    process_hold_signals();
    bool started = true;
    for (guint i = 0; i < count && started; i++)
        started = !process_is_interrupted() && set_up(&seats[i], clock_fd, error);
    if (started)
        run_cycles(seats, count);
    for (guint i = 0; i < count; i++) {
        if (started && seats[i].freezer && !process_is_interrupted())
            wind_up(&seats[i]);
        dismiss(&seats[i]);
    }
    process_restore_signals();
    if (clock_fd >= 0)
        close(clock_fd);
    return process_check_interruption(error) && started;
}
