/* A small chart of a trace with its ruler, on which the user picks a range: the selection, or with none, the
 * visible time. It has the "tab.*" actions of time.
 *
 * Signal: "changed" when that range did. */
#pragma once

#include "model/profile/gb-plan.h"
#include "model/session/gb-timeline.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_RANGE_PICKER (gb_range_picker_get_type ())
G_DECLARE_FINAL_TYPE (GbRangePicker, gb_range_picker, GB, RANGE_PICKER, GtkBox)

/* With a @range of no length, it starts on the recorded span. The range, and the buttons that change it, are
 * shown in @tools until it is gone. */
GbRangePicker *gb_range_picker_new (GbTrace *trace, GbRange range, const char *name, AdwBin *tools);
/* @edition is one of the same trace. */
void gb_range_picker_set_trace (GbRangePicker *self, GbTrace *edition);
/* The chart shows the rows of @plan, by its first key. */
void gb_range_picker_set_plan (GbRangePicker *self, GbPlan *plan);
GbRange gb_range_picker_get_range (GbRangePicker *self);
