#include "platforms/arm_names.h"

#include <glib.h>

/* The cores of servers and of common boards. */
static const struct {
    unsigned implementer, part;
    const char *name;
} cores[] = {
    {0x41, 0xd03, "Arm Cortex-A53"},       {0x41, 0xd05, "Arm Cortex-A55"},
    {0x41, 0xd07, "Arm Cortex-A57"},       {0x41, 0xd08, "Arm Cortex-A72"},
    {0x41, 0xd0b, "Arm Cortex-A76"},       {0x41, 0xd0c, "Arm Neoverse N1"},
    {0x41, 0xd40, "Arm Neoverse V1"},      {0x41, 0xd49, "Arm Neoverse N2"},
    {0x41, 0xd4f, "Arm Neoverse V2"},      {0x41, 0xd84, "Arm Neoverse V3"},
    {0x41, 0xd8e, "Arm Neoverse N3"},      {0x43, 0x0af, "Cavium ThunderX2"},
    {0x46, 0x001, "Fujitsu A64FX"},        {0x48, 0xd01, "HiSilicon Kunpeng 920"},
    {0x6d, 0xd49, "Microsoft Cobalt 100"}, {0xc0, 0xac3, "AmpereOne"},
};

char *arm_cpu_name(const char *implementer, const char *part) {
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++)
        if (cores[i].implementer == g_ascii_strtoull(implementer, NULL, 16) &&
            cores[i].part == g_ascii_strtoull(part, NULL, 16))
            return g_strdup(cores[i].name);
    return g_strdup_printf("Arm implementer %s, part %s", implementer, part);
}
