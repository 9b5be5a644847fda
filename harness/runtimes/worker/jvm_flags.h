/* The flags that a request gives a JVM, whether that runs a workload or a user's command. Each
 * function answers `skipped` to what can't be honoured. */
#pragma once

#include "harness/runtimes/worker/keys.h"

/* Returns those of the option `flags`. A command has no --pretouch, so its flags may ask for that.
 */
GStrv jvm_flags_of_user(char *const *words, bool is_command);

/* Adds those for the heap's size and its pages. Returns whether that size is fixed. */
bool jvm_flags_add_memory(GPtrArray *flags, char *const *words);
