#include "tests/support/table_rows.h"

#include "results/folder/store.h"
#include "tests/support/checks.h"

void write_rows(const char *path, const char *const *rows) {
    json_auto_t *manifest = json_pack("{ss}", "label", path);
    g_autoptr(Store) store = store_create(path, manifest, NULL);
    for (int id = 0; *rows; rows++) {
        json_auto_t *row = parse_json(*rows);
        const json_t *walls = json_object_get(row, "walls");
        for (size_t rep = 0; rep < (walls ? json_array_size(walls) : 3); rep++) {
            json_auto_t *record =
                parse_json("{'status': 'ok', 'gc': 'gen', 'workload': 'paper', 'runtime': 'c',"
                           " 'workload_version': 1, 'threads': 1, 'threads_spec': '1',"
                           " 'wall_s': 1}");
            json_object_set_new(record, "id", json_sprintf("%d", ++id));
            if (json_object_get(row, "in_rounds"))
                json_object_set_new(record, "rep", json_integer((json_int_t)rep + 1));
            json_object_update(record, row);
            if (walls)
                json_object_set(record, "wall_s", json_array_get(walls, rep));
            assert_true(store_append(store, record, NULL));
        }
    }
}

void assert_rows(const json_t *rows, const char *keys, const char *expected) {
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        for (char **name = names; *name; name++) {
            const json_t *value = json_object_get(json_array_get(rows, i), *name);
            g_autofree char *dumped =
                json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(4));
            g_string_append_printf(text, "%s%s",
                                   name > names ? " "
                                   : i          ? "; "
                                                : "",
                                   json_is_string(value) ? json_string_value(value) : dumped);
        }
    }
    assert_string_equal(text->str, expected);
}
