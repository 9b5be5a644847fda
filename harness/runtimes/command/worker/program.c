#include "harness/runtimes/command/worker/program.h"

#include <elf.h>
#include <glib.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t size;
    Elf64_Ehdr header;
} Image;

static bool copy_out(const Image *image, uint64_t offset, void *to, size_t size) {
    if (offset > image->size || size > image->size - offset)
        return false;
    memcpy(to, image->bytes + offset, size);
    return true;
}

static bool section_at(const Image *image, size_t index, Elf64_Shdr *section) {
    return index < image->header.e_shnum &&
           copy_out(image, image->header.e_shoff + index * sizeof *section, section,
                    sizeof *section);
}

/* `offset` is into the section of strings that has this index. */
static bool is_named(const Image *image, size_t strings, uint32_t offset, const char *name) {
    Elf64_Shdr table;
    size_t size = strlen(name) + 1;
    return section_at(image, strings, &table) && table.sh_offset < image->size &&
           table.sh_offset + offset + size <= image->size &&
           memcmp(image->bytes + table.sh_offset + offset, name, size) == 0;
}

static bool has_interpreter(const Image *image) {
    Elf64_Phdr segment;
    for (size_t i = 0; i < image->header.e_phnum; i++)
        if (copy_out(image, image->header.e_phoff + i * sizeof segment, &segment, sizeof segment) &&
            segment.p_type == PT_INTERP)
            return true;
    return false;
}

static bool has_symbol(const Image *image, const Elf64_Shdr *symbols, const char *name,
                       bool defined) {
    Elf64_Sym symbol;
    for (uint64_t at = 0; symbols->sh_type == SHT_DYNSYM && at < symbols->sh_size &&
                          copy_out(image, symbols->sh_offset + at, &symbol, sizeof symbol);
         at += sizeof symbol)
        if ((symbol.st_shndx != SHN_UNDEF) == defined &&
            is_named(image, symbols->sh_link, symbol.st_name, name))
            return true;
    return false;
}

static bool holds(const Image *image, const Elf64_Shdr *section, const char *text) {
    return section->sh_offset <= image->size &&
           section->sh_size <= image->size - section->sh_offset &&
           memmem(image->bytes + section->sh_offset, section->sh_size, text, strlen(text));
}

/* An allocator that is linked under other names, as in Rust programs and Redis's own builds, shows
 * only by its messages. Python carries mimalloc, but uses it only when told to. */
static const char *allocator_by_messages(const Image *image, const Elf64_Shdr *constants) {
    if (holds(image, constants, "<jemalloc>: "))
        return "jemalloc";
    if (holds(image, constants, "mimalloc: warning: ") && !holds(image, constants, "PYTHONMALLOC"))
        return "mimalloc";
    return holds(image, constants, "tcmalloc: large alloc") ? "tcmalloc" : NULL;
}

char *program_find(const char *name, const char *directory) {
    g_autofree char *path = strchr(name, '/') && g_file_test(directory, G_FILE_TEST_IS_DIR)
                                ? g_canonicalize_filename(name, directory)
                                : g_strdup(name);
    return g_find_program_in_path(path);
}

Program program_inspect(const char *path) {
    Program program = {0};
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    Image image = {.bytes = file ? g_mapped_file_get_contents(file) : NULL,
                   .size = file ? g_mapped_file_get_length(file) : 0};
    if (!image.bytes || !copy_out(&image, 0, &image.header, sizeof image.header) ||
        memcmp(image.header.e_ident, ELFMAG, SELFMAG) != 0 ||
        image.header.e_ident[EI_CLASS] != ELFCLASS64)
        return program;
    program.is_elf = true;
    program.is_static = !has_interpreter(&image);
    bool has_malloc = false;
    Elf64_Shdr section;
    for (size_t i = 0; section_at(&image, i, &section); i++) {
        size_t names = image.header.e_shstrndx;
        program.is_go |= is_named(&image, names, section.sh_name, ".go.buildinfo") ||
                         is_named(&image, names, section.sh_name, ".note.go.buildid");
        /* A program's own definition comes before that of any library that is preloaded. */
        has_malloc |= has_symbol(&image, &section, "malloc", true);
        program.calls_new |= has_symbol(&image, &section, "_Znwm", false);
        if (is_named(&image, names, section.sh_name, ".rodata"))
            program.own_malloc = allocator_by_messages(&image, &section);
    }
    if (has_malloc && !program.own_malloc)
        program.own_malloc = "malloc";
    return program;
}
