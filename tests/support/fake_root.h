/* A temporary folder that stands for / in tests of what reads /proc and /sys. */
#pragma once

/* cmocka fixtures: the state is the folder's path. */
int fake_root_create(void **state);
int fake_root_remove(void **state);

#define fake_root_test(test)                                                                       \
    cmocka_unit_test_setup_teardown(test, fake_root_create, fake_root_remove)

void fake_root_write(const char *root, const char *path, const char *contents);

/* The sysfs entries of a CPU with one kind of core, and of an Intel hybrid. */
void fake_root_add_pmu(const char *root);
void fake_root_add_hybrid_pmus(const char *root);
