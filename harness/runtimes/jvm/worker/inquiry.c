/* What the driver asks before any trial: whether a collector runs here, and how much is alive. */
#include <inttypes.h>

#include "harness/runtimes/jvm/worker/twin.h"
#include "harness/runtimes/jvm/worker/verbs.h"
#include "platforms/probes/readings.h"
#include "results/base/json_text.h"

#define MIB (UINT64_C(1) << 20)
/* The JVM's own objects vary by a few bytes from run to run. */
#define LIVE_UNIT_BYTES (UINT64_C(16) << 10)

/* Java's objects take about twice their logical size, and heaps are about three times that. So the
 * weighing drops compressed pointers, at 32G, at about the live size at which trials do. */
enum { HEAP_PER_LOGICAL_BYTE = 6 };

void answer_check(const JvmRequest *request) {
    Launch *launch = launch_new(request, "hello");
    if (!keys_number(request->words, "quick")) {
        launch_add_flags(launch, request->collector->flags);
        twin_join(twin_start(launch, -1));
    }
    g_autofree char *flags = g_strjoinv(" ", launch->user_flags);
    g_autofree char *layout =
        g_strjoin(" ", launch->java, request->collector->layout_flags, flags, NULL);
    reply(json_pack("{s:s, s:o, s:o}", "status", "ok", "layout", json_from_text(layout), "files",
                    launch_files(launch)));
}

/* A concurrent collector leaves some garbage, and knows its use only by the page. So the live set
 * is weighed under a compacting collector with the same object layout. */
void answer_weigh(const JvmRequest *request) {
    Launch *launch = launch_new(request, "weigh");
    json_t *size = jvm_request_ask_c_worker(request, "size");
    uint64_t logical_bytes = member_count(size, "peak_live_bytes"), available_bytes = UINT64_MAX;
    reading_available_bytes(&available_bytes);
    if (2 * logical_bytes > available_bytes)
        reply_status("skipped",
                     "it needs about %" PRIu64 "M of memory, and %" PRIu64 "M is available",
                     2 * logical_bytes / MIB, available_bytes / MIB);
    uint64_t heap_mib =
        MIN(HEAP_PER_LOGICAL_BYTE * logical_bytes + 64 * MIB, available_bytes) / MIB;
    arguments_add(launch->flags, "-Xms%" PRIu64 "m", heap_mib);
    arguments_add(launch->flags, "-Xmx%" PRIu64 "m", heap_mib);
    launch_add_flags(launch, launch->flavour->weighing_flags);
    launch_add_flags(launch, request->collector->layout_flags);
    launch_add_work(launch, request, size);
    arguments_add(launch->arguments, "seed=1");

    Twin *twin = twin_start(launch, -1);
    json_decref(twin_await(twin, "threads", -1));
    twin_answer(twin, true);
    uint64_t bytes = member_count(twin_await(twin, "result", -1), "live_bytes");
    twin_join(twin);
    json_t *answer = json_pack("{s:s}", "status", "ok");
    put_count(answer, FIELD(peak_live_bytes),
              (bytes + LIVE_UNIT_BYTES - 1) / LIVE_UNIT_BYTES * LIVE_UNIT_BYTES);
    reply(answer);
}
