#pragma once

#include "model/analysis/health/gb-health.h"

/* Fills `advice` and `commands`, once the rest of @health is known. */
void gb_health_advise (GbHealth *health);
