#pragma once

/* One part of an overview of many traces, as a list.
 *
 * Signal: "chosen", with the path of the trace that an activated row names. */

#include "app/cli/report/gb-overview.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_OVERVIEW_LIST (gb_overview_list_get_type ())
G_DECLARE_FINAL_TYPE (GbOverviewList, gb_overview_list, GB, OVERVIEW_LIST, AdwBin)

/* Traces are named from @folder on. With a NULL @overview, it says that they are being read. */
void gb_overview_list_show (GbOverviewList *self, const GbOverview *overview, GbOverviewPart part,
                            const char *folder);
