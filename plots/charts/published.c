#include "plots/charts/published.h"

const char PAPER_CREDIT[] = "S. Iqbal, M. A. Khan and I. A. Memon, “A Comparative Study of Garbage "
                            "Collection Techniques in Java Virtual Machines” (2012)";

const PaperStructure PAPER_STRUCTURE[PAPER_STRUCTURES] = {
    {"treemap", "TreeMap"}, {"list", "ArrayList"}, {"array", "String[]"}};

const char *const PAPER_JVM[PAPER_JVMS] = {"HotSpot", "JRockit", "J9"};

/* Sections 5.1 and 5.2. The paper calls its first machine "Intel Core 2 Quad i7 Q720". */
const PaperMachine PAPER_MACHINE[PAPER_MACHINES] = {
    {"Core i7 Q720",
     "Core i7",
     {{2203.7, 2178.16, 3060.57}, {711.93, 740.85, 719.70}, {15.54, 14.44, 14.23}}},
    {"dual Xeon X5560",
     "Xeon",
     {{5691.69, 6767.35, 6121.71}, {1151.53, 1113.71, 1145.24}, {46.89, 47.29, 42.26}}},
};
