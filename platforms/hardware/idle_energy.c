#include "platforms/hardware/idle_energy.h"

#include <glib.h>
#include <math.h>

#include "platforms/probes/energy.h"

/* The least of several short readings leaves out what other programs, and the cooling down, add. */
json_t *idle_energy_measure(const char **reason) {
    enum { READINGS = 4 };
    energy_meter meter;
    energy_open(&meter);
    double idle_w = NAN;
    for (int i = 0; i < READINGS && !meter.reason; i++) {
        energy_start(&meter);
        g_usleep(G_USEC_PER_SEC / READINGS);
        energy_stop(&meter);
        double joules = energy_joules(&meter, false) + fmax(energy_joules(&meter, true), 0);
        idle_w = fmin(idle_w, joules * 1e9 / (double)meter.length_ns);
    }
    energy_close(&meter);
    *reason = meter.reason;
    return meter.reason ? NULL : json_pack("{s:s, s:f}", "source", meter.source, "idle_w", idle_w);
}
