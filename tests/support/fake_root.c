#include "tests/support/fake_root.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

int fake_root_create(void **state) {
    *state = g_dir_make_tmp("gcstress-root-XXXXXX", NULL);
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

int fake_root_remove(void **state) {
    g_autofree char *root = *state;
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void fake_root_write(const char *root, const char *path, const char *contents) {
    g_autofree char *name = g_strconcat(root, path, NULL);
    g_autofree char *folder = g_path_get_dirname(name);
    if (g_mkdir_with_parents(folder, 0700) != 0 || !g_file_set_contents(name, contents, -1, NULL))
        g_error("can't write %s", name);
}

#define DEVICES "/sys/bus/event_source/devices"

void fake_root_add_pmu(const char *root) {
    fake_root_write(root, DEVICES "/cpu/type", "4\n");
    fake_root_write(root, DEVICES "/software/type", "1\n");
}

void fake_root_add_hybrid_pmus(const char *root) {
    fake_root_write(root, DEVICES "/cpu_atom/type", "10\n");
    fake_root_write(root, DEVICES "/cpu_atom/cpus", "12-19\n");
    fake_root_write(root, DEVICES "/cpu_core/type", "4\n");
    fake_root_write(root, DEVICES "/cpu_core/cpus", "0-11\n");
    fake_root_write(root, DEVICES "/uncore_imc/type", "12\n");
    fake_root_write(root, DEVICES "/uncore_imc/cpumask", "0\n");
}
