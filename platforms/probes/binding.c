#include "platforms/probes/binding.h"

#include <errno.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

bool binding_pin_thread(const unsigned *cpus, size_t count) {
    cpu_set_t mask[BINDING_MAX_CPUS / CPU_SETSIZE];
    CPU_ZERO_S(sizeof mask, mask);
    for (size_t i = 0; i < count; i++) {
        if (cpus[i] >= BINDING_MAX_CPUS) {
            errno = EINVAL;
            return false;
        }
        CPU_SET_S(cpus[i], sizeof mask, mask);
    }
    if (sched_setaffinity(0, sizeof mask, mask) != 0)
        return false;
    /* Containers and kernels without NUMA refuse this. Local allocation is the default anyway: the
     * call only undoes an inherited policy, and keeps automatic balancing off this thread. */
    syscall(SYS_set_mempolicy, MPOL_LOCAL, NULL, 0UL);
    return true;
}
