/* The arguments of wpr, as in Microsoft's "WPR Command-Line Options". Each command that touches a recording
 * names its instance, so that it cannot reach anyone else's. */
#pragma once

#include "app/record/gb-record-order.h"

#define GB_OWN_WPR_FILE "goldbar.wprp"

gboolean gb_wpr_needs_own_profile (const GbRecordOrder *order);
/* Its text ends with a zero. */
GBytes *gb_wpr_load_own_profile (void);
/* Another GB_OWN_WPR_FILE, whose recording ends at that size. */
GBytes *gb_wpr_make_boot_profile (guint64 most_bytes);

/* @substitute, unless it is NULL, takes the place of the scenario's profiles. An empty work folder leaves the
 * place to wpr. */
char **gb_wpr_make_start (const GbRecordOrder *order, const char *substitute);
char **gb_wpr_make_mark (const GbRecordOrder *order, const char *text);
char **gb_wpr_make_stop (const GbRecordOrder *order, const char *path);
char **gb_wpr_make_cancel (const GbRecordOrder *order);
/* @setting is "enable", "disable", or NULL to ask. */
char **gb_wpr_make_heap_setting (const GbRecordOrder *order, const char *setting);
