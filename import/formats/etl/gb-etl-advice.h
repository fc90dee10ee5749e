/* How to record with wpr and xperf: the functions of the format's GbRecorder. */
#pragma once

#include "model/trace/gb-recorder.h"

const char *gb_etl_get_command (const GbTable *table);
char *gb_etl_explain_absence (const GbTable *table);
void gb_etl_advise (GbHealth *health);
