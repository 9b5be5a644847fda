#include "results/import/unwrap/unpack.h"

#include "results/base/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TAR_BLOCK_BYTES 512

typedef struct {
    const char *name;
    bool is_member;
    int layers; /* that are around it */
} Place;

typedef enum { LAYER_NONE, LAYER_GZIP, LAYER_COMPRESSION, LAYER_ARCHIVE } Layer;

static Layer layer_of(const char *bytes, size_t size) {
    static const struct {
        size_t offset;
        const char *magic;
        Layer layer;
    } KNOWN[] = {
        {0, "\x1f\x8b", LAYER_GZIP},        {4, "1AY&SY", LAYER_COMPRESSION},           /* bzip2 */
        {0, "\3757zXZ", LAYER_COMPRESSION}, {0, "\x28\xb5\x2f\xfd", LAYER_COMPRESSION}, /* zstd */
        {0, "PK\3\4", LAYER_ARCHIVE},       {257, "ustar", LAYER_ARCHIVE}};
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++) {
        size_t length = strlen(KNOWN[i].magic), end = KNOWN[i].offset + length;
        /* Text can have "ustar" in that place, but not the zero that ends a tar header's name. */
        if (size >= end && memcmp(bytes + KNOWN[i].offset, KNOWN[i].magic, length) == 0 &&
            (KNOWN[i].offset < TAR_BLOCK_BYTES / 2 || memchr(bytes, '\0', end)))
            return KNOWN[i].layer;
    }
    return LAYER_NONE;
}

static bool unpack_source(const Unpacker *self, Place place, Source *source, GError **error);

/* GIO gives all that a cut gzip file holds, whereas libarchive drops its last block. */
typedef struct {
    Source *packed;
    GConverter *converter;
    bool in_member;
} Gunzip;

static gssize read_gzip(void *from, char *into, size_t room, GError **error) {
    Gunzip *gzip = from;
    gsize written = 0;
    while (written == 0) {
        gsize size, used;
        const char *bytes = source_peek(gzip->packed, 1, &size, error);
        if (!bytes || size == 0)
            return bytes ? 0 : -1;
        GConverterResult result = g_converter_convert(gzip->converter, bytes, size, into, room,
                                                      G_CONVERTER_NO_FLAGS, &used, &written, error);
        if (result == G_CONVERTER_ERROR)
            return -1;
        source_skip(gzip->packed, used);
        gzip->in_member = result != G_CONVERTER_FINISHED;
        if (!gzip->in_member)
            g_converter_reset(gzip->converter);
    }
    return (gssize)written;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most UNPACK_MOST_LAYERS. */
static bool unpack_gzip(const Unpacker *self, Place place, Source *packed, GError **error) {
    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    Gunzip gzip = {packed, G_CONVERTER(zlib), false};
    g_autofree Source *inner = source_new(read_gzip, &gzip);
    if (!unpack_source(self, place, inner, error))
        return false;
    if (gzip.in_member && packed->ended && packed->start == packed->end)
        g_ptr_array_add(
            self->warnings,
            g_strdup_printf("%s: the gzip data ends early; what came before was read", place.name));
    return true;
}

static la_ssize_t feed_archive(struct archive *archive, void *from, const void **bytes) {
    g_autoptr(GError) error = NULL;
    size_t size;
    if (!(*bytes = source_peek(from, 1, &size, &error))) {
        archive_set_error(archive, EIO, "%s", error->message);
        return ARCHIVE_FATAL;
    }
    source_skip(from, size);
    return (la_ssize_t)size;
}

static void fail_archive(struct archive *archive, GError **error) {
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "it can't be unpacked: %s",
                archive_error_string(archive) ?: "it is damaged");
}

static gssize read_member(void *archive, char *into, size_t size, GError **error) {
    la_ssize_t got = archive_read_data(archive, into, size);
    if (got < 0)
        fail_archive(archive, error);
    return MAX(got, -1);
}

static struct archive *archive_for(Layer layer) {
    struct archive *archive = archive_read_new();
    if (layer == LAYER_ARCHIVE) {
        archive_read_support_format_tar(archive);
        archive_read_support_format_zip_streamable(archive);
    } else {
        archive_read_support_filter_bzip2(archive);
        archive_read_support_filter_xz(archive);
        archive_read_support_filter_zstd(archive);
        archive_read_support_format_raw(archive);
    }
    return archive;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most UNPACK_MOST_LAYERS. */
static bool unpack_archive(const Unpacker *self, Place place, Layer layer, Source *packed,
                           GError **error) {
    struct archive *archive = archive_for(layer);
    struct archive_entry *entry;
    int status = archive_read_open(archive, packed, NULL, feed_archive, NULL);
    bool ok = true;
    while (ok && status >= ARCHIVE_WARN &&
           (status = archive_read_next_header(archive, &entry)) >= ARCHIVE_WARN &&
           status != ARCHIVE_EOF) {
        if (archive_entry_filetype(entry) != AE_IFREG)
            continue;
        const char *member =
            archive_entry_pathname(entry) ?: archive_entry_pathname_utf8(entry) ?: "unnamed";
        g_autofree char *name =
            g_strconcat(place.name, "/", member + (g_str_has_prefix(member, "./") ? 2 : 0), NULL);
        g_autofree Source *inner = source_new(read_member, archive);
        ok = unpack_source(self, layer == LAYER_ARCHIVE ? (Place){name, true, place.layers} : place,
                           inner, error);
    }
    if (ok && status != ARCHIVE_EOF) {
        fail_archive(archive, error);
        g_prefix_error(error, "%s: ", place.name);
        ok = false;
    }
    archive_read_free(archive);
    return ok;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most UNPACK_MOST_LAYERS. */
static bool unpack_source(const Unpacker *self, Place place, Source *source, GError **error) {
    size_t size;
    const char *bytes = source_peek(source, TAR_BLOCK_BYTES, &size, error);
    if (!bytes) {
        g_prefix_error(error, "%s: ", place.name);
        return false;
    }
    Layer layer = layer_of(bytes, size);
    if (layer == LAYER_NONE)
        return self->visit(self->data, place.name, place.is_member, source, error);
    if (++place.layers > UNPACK_MOST_LAYERS) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s: it is packed in more than the limit of %d layers", place.name,
                    UNPACK_MOST_LAYERS);
        return false;
    }
    return layer == LAYER_GZIP ? unpack_gzip(self, place, source, error)
                               : unpack_archive(self, place, layer, source, error);
}

static gssize read_descriptor(void *from, char *into, size_t size, GError **error) {
    ssize_t got = TEMP_FAILURE_RETRY(read(*(const int *)from, into, size));
    if (got < 0)
        g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE, g_strerror(errno));
    return got;
}

static bool unpack_descriptor(const Unpacker *self, Place place, int descriptor, GError **error) {
    g_autofree Source *source = source_new(read_descriptor, &descriptor);
    return unpack_source(self, place, source, error);
}

static int by_name(gconstpointer a, gconstpointer b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static bool unpack_on_disk(const Unpacker *self, Place place, GError **error);

/* NOLINTNEXTLINE(misc-no-recursion): no folder is entered twice. */
static bool unpack_folder(const Unpacker *self, const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, by_name);
    for (guint i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR) &&
            !unpack_on_disk(self, (Place){paths->pdata[i], true, 0}, error))
            return false;
    return folder != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): no folder is entered twice. */
static bool unpack_on_disk(const Unpacker *self, Place place, GError **error) {
    struct stat file;
    if (stat(place.name, &file) != 0)
        return results_fail_errno(error, "read", place.name);
    if (!g_hash_table_add(self->seen, g_strdup_printf("%lu:%lu", file.st_dev, file.st_ino))) {
        g_ptr_array_add(self->warnings,
                        g_strdup_printf("%s is named twice, and read once", place.name));
        return true;
    }
    if (S_ISDIR(file.st_mode))
        return unpack_folder(self, place.name, error);
    int descriptor = open(place.name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return results_fail_errno(error, "read", place.name);
    bool ok = unpack_descriptor(self, place, descriptor, error);
    close(descriptor);
    return ok;
}

bool unpack_path(const Unpacker *self, const char *path, GError **error) {
    if (!g_str_equal(path, "-"))
        return unpack_on_disk(self, (Place){path, false, 0}, error);
    return !g_hash_table_add(self->seen, g_strdup(path)) ||
           unpack_descriptor(self, (Place){"stdin", false, 0}, STDIN_FILENO, error);
}

static gssize read_stream(void *stream, char *into, size_t size, GError **error) {
    return g_input_stream_read(stream, into, size, NULL, error);
}

bool unpack_bytes(const Unpacker *self, const char *name, const void *bytes, size_t size,
                  GError **error) {
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(bytes, (gssize)size, NULL);
    g_autofree Source *source = source_new(read_stream, stream);
    return unpack_source(self, (Place){name, false, 0}, source, error);
}
