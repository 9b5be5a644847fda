/* The names are those that HotSpot 11, 17 and 21 give the kernel. */
#include "harness/runtimes/jvm/jvms.h"
#include "tests/support/checks.h"

static void assert_roles(const char *names, ThreadRole role) {
    g_auto(GStrv) each = g_strsplit(names, ",", -1);
    for (char **name = each; *name; name++)
        if (thread_role(*name) != role)
            fail_msg("%s has the role %d, not %d", *name, thread_role(*name), role);
}

static void each_thread_is_charged_to_its_owner(void **state) {
    assert_roles("ParGC Thread#0,GC Thread#1,G1 Conc#0,G1 Young RemSet,VM Thread,ZWorker#0,"
                 "ZWorkerYoung#0,XDriver,RuntimeWorker#1,Shenandoah GC T,Shenandoah Cont",
                 THREAD_COLLECTOR);
    assert_roles("C1 CompilerThre,C2 CompilerThre", THREAD_COMPILER);
    assert_roles("java,Signal Dispatch,Sweeper thread,VM Periodic Tas,listener", THREAD_OTHER);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_thread_is_charged_to_its_owner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
