#pragma once

/* The experiment of S. Iqbal, M. A. Khan and I. A. Memon, "A Comparative Study of Garbage
 * Collection Techniques in Java Virtual Machines" (2012), and the averages in its section 5. */

enum {
    PAPER_STRUCTURES = 3,
    PAPER_COUNTS = 10,
    PAPER_COUNT_STEP = 10000,
    PAPER_ITEMS = 40,
    PAPER_MACHINES = 2,
    PAPER_JVMS = 3,
};

typedef struct {
    const char *name;       /* ours */
    const char *java_class; /* the paper's */
} PaperStructure;

typedef struct {
    const char *name, *short_name;
    double averages[PAPER_JVMS][PAPER_STRUCTURES];
} PaperMachine;

extern const char PAPER_CREDIT[];
extern const PaperStructure PAPER_STRUCTURE[PAPER_STRUCTURES];
/* The paper's ratios are those of the first to the others. */
extern const char *const PAPER_JVM[PAPER_JVMS];
extern const PaperMachine PAPER_MACHINE[PAPER_MACHINES];
