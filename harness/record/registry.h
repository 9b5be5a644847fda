/* The registry describes Java programs and JVMs. It is read from our INI file and the user's. */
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
    GPtrArray *entries; /* a later entry replaces an earlier one of the same name */
} Registry;

/* `files` lists further INI files, or is NULL. */
Registry *registry_load(const char *const *files, GError **error);
void registry_free(Registry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)

/* An unknown name is a usage error, whose message suggests the nearest name. */
const Entry *registry_find(const Registry *self, const char *name, bool is_jvm, GError **error);
/* Describes the programs, for `list`. */
json_t *registry_describe(const Registry *self);

/* Returns NULL if the key is not set. */
const char *entry_text(const Entry *entry, const char *key);

/* Returns the value of each {NAME}: the entry's parameters as `spec` sets them, and `here`. */
GHashTable *entry_parameters(const Entry *entry, const ValueSpec *spec, GError **error);
/* Replaces each {NAME} that has a value, and leaves other braces. For a shell, values are quoted.
 */
char *parameters_expand(GHashTable *parameters, const char *text, bool for_shell);
