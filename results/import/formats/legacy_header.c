#include "results/import/formats/legacy_header.h"

const LogFormat LEGACY_FORMAT = {"hotspot-legacy", "jvm", .dates_are_utc = true};

#define ROTATION_DATE_LENGTH (sizeof "2024-05-06 07:08:09" - 1)

static bool is_rotation(const char *line) {
    return strnlen(line, ROTATION_DATE_LENGTH) == ROTATION_DATE_LENGTH &&
           starts_with(line + ROTATION_DATE_LENGTH, " GC log file created");
}

static bool is_version(const char *line) {
    return (starts_with(line, "Java HotSpot") || starts_with(line, "OpenJDK ")) &&
           strstr(line, " JRE (");
}

bool legacy_is_header(const char *line) {
    return is_digit(*line) ? is_rotation(line)
                           : is_version(line) || starts_with(line, "CommandLine flags: ");
}

static double flag_bytes(const char *line, const char *flag) {
    const char *value = find_after(line, flag);
    gint64 bytes;
    return value && scan_integer(&value, &bytes) ? (double)bytes : NAN;
}

static void read_flags(JvmRun *run, const char *line) {
    static const Naming FLAGS[] = {
        {"+UseG1GC", "g1"},
        {"+UseConcMarkSweepGC", "cms"},
        {"+UseParallelGC", "parallel"},
        {"+UseParallelOldGC", "parallel"},
        {"+UseSerialGC", "serial"},
        {"+UseShenandoahGC", "shenandoah"},
        {"+UseParNewGC", "parnew"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS) && !run->collector; i++)
        if (strstr(line, FLAGS[i].prefix))
            run->collector = FLAGS[i].name;
    run->heap_max_bytes = flag_bytes(line, "-XX:MaxHeapSize=");
    run->region_bytes = flag_bytes(line, "-XX:G1HeapRegionSize=");
    run->young_max_bytes = flag_bytes(line, "-XX:MaxNewSize=");
    /* G1's old generation can take the whole heap. */
    if (g_strcmp0(run->collector, "g1") != 0 && run->young_max_bytes < run->heap_max_bytes)
        run->old_max_bytes = run->heap_max_bytes - run->young_max_bytes;
}

void legacy_read_header(Builder *builder, const char *line) {
    if (is_digit(*line)) {
        builder_new_piece(builder, &LEGACY_FORMAT)->starts_late = true;
    } else if (is_version(line)) {
        Piece *piece = builder_piece(builder, &LEGACY_FORMAT);
        /* After a rotation the header is repeated. */
        if (!piece->starts_late || piece->run.jvm_version || jvm_run_has_events(&piece->run))
            piece = builder_start_jvm(builder, &LEGACY_FORMAT);
        const char *version = find_after(line, " JRE (");
        g_free(piece->run.jvm_version);
        piece->run.jvm_version = g_utf8_make_valid(version, (gssize)strcspn(version, ")"));
    } else {
        read_flags(&builder_piece(builder, &LEGACY_FORMAT)->run, line);
    }
}
