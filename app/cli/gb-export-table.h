/* One graph's table as it first opens, in the CSV that wpaexporter writes. */
#pragma once

#include "model/profile/gb-plan.h"

/* A file name such as "CPU_Usage_(Sampled)_By_CPU", with no path separators. */
char *gb_export_name_table (const GbPlan *plan);

/* On failure, @path stays as it was. */
gboolean gb_export_table (GbTrace *trace, const GbPlan *plan, GbRange range, char delimiter, const char *path,
                          GError **error);
