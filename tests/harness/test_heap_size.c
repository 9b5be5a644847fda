#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "harness/plan/heap_size.h"

/* The first five are what OpenJDK 17 prints for -XX:MaxRAM=MEMORY -XX:+PrintFlagsFinal. */
static void the_jvm_default_follows_hotspot(void **state) {
    static const struct {
        uint64_t memory, min, max;
    } cases_mib[] = {{128, 8, 64},    {200, 8, 100},      {400, 8, 126},
                     {1024, 16, 256}, {23552, 368, 5888}, {1 << 20, 2048, 30720}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases_mib); i++) {
        uint64_t min_bytes, max_bytes;
        heap_jvm_default(cases_mib[i].memory << 20, &min_bytes, &max_bytes);
        assert_int_equal(min_bytes, cases_mib[i].min << 20);
        assert_int_equal(max_bytes, cases_mib[i].max << 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_jvm_default_follows_hotspot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
