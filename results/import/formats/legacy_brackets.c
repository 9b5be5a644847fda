#include "results/import/formats/legacy_brackets.h"

const BracketName *bracket_find(const char *name) {
    static const BracketName NAMES[] = {
        {"Times", BRACKET_OTHER, NULL},
        {"PSYoungGen", BRACKET_PS_YOUNG, "parallel"},
        {"ParOldGen", BRACKET_PS_OLD, "parallel"},
        {"PSOldGen", BRACKET_PS_OLD, "parallel"},
        {"ParNew", BRACKET_YOUNG, "cms"},
        {"ASParNew", BRACKET_YOUNG, "cms"},
        {"DefNew", BRACKET_YOUNG, "serial"},
        {"Tenured", BRACKET_OLD, "serial"},
        {"Train", BRACKET_OLD, NULL},
        {"CMS-", BRACKET_OTHER, "cms"},
        {"CMS Perm", BRACKET_OTHER, "cms"},
        {"CMS", BRACKET_OLD, "cms"},
        {"ASCMS-", BRACKET_OTHER, "cms"},
        {"ASCMS", BRACKET_OLD, "cms"},
        {"1 CMS-", BRACKET_OTHER, "cms"},
        {"1 ASCMS-", BRACKET_OTHER, "cms"},
        {"Rescan", BRACKET_PHASE, NULL},
        {"grey object rescan", BRACKET_PHASE, NULL},
        {"root rescan", BRACKET_PHASE, NULL},
        {"dirty card accumulation", BRACKET_PHASE, NULL},
        {"dirty card rescan", BRACKET_PHASE, NULL},
        {"visit unhandled CLDs", BRACKET_PHASE, NULL},
        {"dirty klass scan", BRACKET_PHASE, NULL},
        {"weak refs processing", BRACKET_PHASE, NULL},
        {"class unloading", BRACKET_PHASE, NULL},
        {"scrub s", BRACKET_PHASE, NULL},
        {"GC ref-", BRACKET_PHASE, NULL},
        {"Finalize Marking", BRACKET_PHASE, NULL},
        {"Unloading class", BRACKET_OTHER, NULL},
        {"Unloading", BRACKET_PHASE, NULL},
        {"SoftReference", BRACKET_PHASE, NULL},
        {"WeakReference", BRACKET_PHASE, NULL},
        {"FinalReference", BRACKET_PHASE, NULL},
        {"PhantomReference", BRACKET_PHASE, NULL},
        {"JNI Weak Reference", BRACKET_PHASE, NULL},
        {"pre compact", BRACKET_PHASE, NULL},
        {"marking phase", BRACKET_PHASE, NULL},
        {"par mark", BRACKET_PHASE, NULL},
        {"reference processing", BRACKET_PHASE, NULL},
        {"summary phase", BRACKET_PHASE, NULL},
        {"adjust roots", BRACKET_PHASE, NULL},
        {"compaction phase", BRACKET_PHASE, NULL},
        {"par compact", BRACKET_PHASE, NULL},
        {"post compact", BRACKET_PHASE, NULL},
        {"Class Histogram", BRACKET_PHASE, NULL},
        {"Heap Dump", BRACKET_PHASE, NULL},
        {"", BRACKET_OTHER, NULL},
    };
    const BracketName *found = NAMES;
    while (*found->prefix && (*found->prefix != *name || !starts_with(name, found->prefix)))
        found++;
    return found;
}

/* DefNew and ParNew can each be paired with Tenured or with CMS. */
void bracket_refine_collector(JvmRun *run, const BracketName *name) {
    if (!run->collector || (*name->collector == 'c' && name->bracket != BRACKET_YOUNG))
        run->collector = name->collector;
    else if (*run->collector == 'c' && *name->prefix == 'T')
        run->collector = "parnew";
}
