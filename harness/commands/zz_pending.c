/* Lets the driver link while some commands are missing. It sorts last in the archive, so a real
 * command wins. */
#include "harness/commands/commands.h"

#define PENDING(name)                                                                              \
    __attribute__((weak)) int command_##name(int argc G_GNUC_UNUSED, char **argv) {                \
        command_message("%s is not in this build", argv[0]);                                       \
        return STATUS_FAILED;                                                                      \
    }
PENDING(run)
PENDING(list)
PENDING(minheap)
PENDING(platform)
PENDING(summary)
PENDING(report)
PENDING(compare)
