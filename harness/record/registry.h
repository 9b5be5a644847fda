/* The knowledge base: Java programs and JVMs, from our own INI file and the user's. */
#pragma once

#include "results/base/values.h"

#include <gio/gio.h>
#include <jansson.h>

typedef struct {
    char *name;
    bool is_jvm;
    GFile *folder;    /* of its INI file */
    GHashTable *keys; /* text, by canonical key */
} Entry;

typedef struct {
    GPtrArray *entries; /* a later one replaces an earlier of its name */
} Registry;

/* `files` are further INI files, or NULL. */
Registry *registry_load(const char *const *files, GError **error);
void registry_free(Registry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)

/* A name that it lacks is a usage error, with the nearest. */
const Entry *registry_find(const Registry *self, const char *name, bool is_jvm, GError **error);
/* The programs, as `list` shows them. */
json_t *registry_describe(const Registry *self);

/* NULL where the key is not set. */
const char *entry_text(const Entry *entry, const char *key);

/* What {NAME} stands for: the entry's parameters as `spec` sets them, and `here`. */
GHashTable *entry_parameters(const Entry *entry, const ValueSpec *spec, GError **error);
/* Replaces each {NAME} that has a value, and leaves other braces. For a shell, values are quoted.
 */
char *parameters_expand(GHashTable *parameters, const char *text, bool for_shell);
