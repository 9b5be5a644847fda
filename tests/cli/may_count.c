/* Asks the kernel itself whether this process may use perf events. The exit status is 0 if it may,
 * FORBIDDEN if it may not, and 1 for any other failure. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FORBIDDEN = 77 };

int main(void) {
    struct perf_event_attr task_clock = {.type = PERF_TYPE_SOFTWARE,
                                         .size = sizeof task_clock,
                                         .config = PERF_COUNT_SW_TASK_CLOCK,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    if (syscall(SYS_perf_event_open, &task_clock, 0, -1, -1, 0) >= 0)
        return 0;
    int error = errno;
    perror("perf_event_open");
    return error == EACCES || error == EPERM || error == ENOSYS ? FORBIDDEN : 1;
}
