#pragma once

/* How long objects lived, as a generational collector saw it. */

#include "plots/charts/profile.h"

bool ages_are_recorded(const Configuration *configuration);
bool ages_are_sampled(const Configuration *configuration);
/* Whether anything survived a second minor collection. */
bool ages_exceed_one(const Configuration *configuration);

bool ages_survival(const Configuration *configuration, Series *series, GError **error);
bool ages_tenuring(const Configuration *configuration, Series *series, GError **error);
