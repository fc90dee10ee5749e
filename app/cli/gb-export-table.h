/* One graph's table as it first opens, in the CSV that wpaexporter writes. */
#pragma once

#include "model/profile/gb-plan.h"

/* "CPU_Usage_(Sampled)_By_CPU", with nothing in it that leads to another folder. */
char *gb_export_name_table (const GbPlan *plan);

/* @path gets all of it, or stays as it was. */
gboolean gb_export_table (GbTrace *trace, const GbPlan *plan, GbRange range, char delimiter, const char *path,
                          GError **error);
