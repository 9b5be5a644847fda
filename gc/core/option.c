#include "gc/option.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void gc_settings_reset(gc_setting *settings, const gc_option *options) {
    for (size_t i = 0; options && options[i].name; i++)
        settings[i] = (gc_setting){options[i].preset, options[i].preset_text};
}

static bool parse_value(gc_setting *setting, const gc_option *option, const char *text) {
    if (gc_option_is_text(option->type)) {
        setting->text = text;
        return true;
    }
    if (option->type == GC_OPTION_CHOICE) {
        for (setting->number = 0; option->choices[setting->number]; setting->number++)
            if (strcmp(option->choices[setting->number], text) == 0)
                return true;
        return false;
    }
    char *end;
    errno = 0;
    if (gc_option_is_decimal(option->type)) {
        double parts = strtod(text, &end) * GC_WHOLE_SHARE + 0.5;
        setting->number = parts >= 0 && parts < (double)INT64_MAX ? (uint64_t)parts : UINT64_MAX;
    } else {
        setting->number = strtoull(text, &end, 10);
    }
    return !errno && end != text && !*end && setting->number >= option->min &&
           setting->number <= option->max;
}

bool gc_settings_parse(gc_setting *settings, const gc_option *options, const char *word) {
    for (size_t i = 0; options && options[i].name; i++) {
        size_t length = strlen(options[i].name);
        if (strncmp(word, options[i].name, length) == 0 && word[length] == '=')
            return parse_value(&settings[i], &options[i], word + length + 1);
    }
    return false;
}
