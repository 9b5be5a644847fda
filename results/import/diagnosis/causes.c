#include "results/import/diagnosis/causes.h"

#include "results/import/parsing/scan.h"

CauseClass cause_classify(const char *cause) {
    static const struct {
        const char *prefix;
        CauseClass is;
    } KNOWN[] = {{"System", CAUSE_EXPLICIT},
                 {"java.lang.System.gc", CAUSE_EXPLICIT}, /* GraalVM's native images */
                 {"explicit", CAUSE_EXPLICIT},            /* J9 */
                 {"forced", CAUSE_EXPLICIT},              /* Go */
                 {"testing", CAUSE_EXPLICIT},             /* V8's gc() */
                 {"Diagnostic Command", CAUSE_TOOL},
                 {"Heap Inspection", CAUSE_TOOL},
                 {"Heap Dump", CAUSE_TOOL},
                 {"JvmtiEnv", CAUSE_TOOL},
                 {"Metadata GC", CAUSE_METASPACE},
                 {"Last ditch", CAUSE_METASPACE},
                 {"Permanent Generation Full", CAUSE_METASPACE},
                 {"G1 Humongous Allocation", CAUSE_HUMONGOUS}};
    for (size_t i = 0; cause && i < G_N_ELEMENTS(KNOWN); i++)
        if (starts_with(cause, KNOWN[i].prefix))
            return KNOWN[i].is;
    return CAUSE_OTHER;
}

bool cause_is_forced(const char *cause) {
    CauseClass is = cause_classify(cause);
    return is == CAUSE_EXPLICIT || is == CAUSE_TOOL || is == CAUSE_METASPACE;
}
