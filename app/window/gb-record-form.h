/* The choices of a recording, as a page of rows. */
#pragma once

#include "app/record/gb-record-plan.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_RECORD_FORM (gb_record_form_get_type ())
G_DECLARE_FINAL_TYPE (GbRecordForm, gb_record_form, GB, RECORD_FORM, AdwBin)

/* With @is_for_elsewhere, the plan is for someone else’s Windows. */
GbRecordPlan *gb_record_form_make_plan (GbRecordForm *self, gboolean is_for_elsewhere, GError **error);
/* Suggests a new file, if there is one of the present name. */
void gb_record_form_renew_output (GbRecordForm *self);

/* Whether this machine can record the problem. The signal "problem-changed" says when to ask again. */
gboolean gb_record_form_can_record (GbRecordForm *self);
