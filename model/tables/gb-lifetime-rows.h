/* Rows from the store's small tables, for things that start and end. */
#pragma once

#include <glib/gi18n.h>

#include "model/table/gb-batch.h"

/* The columns of @sql get @names (NULL-terminated); texts become cells. Among them are "start" and "end",
 * which are NULL outside the recording. */
GbRows *gb_lifetime_rows_select (GbTrace *trace, const char *sql, const char *const *names, GError **error);
gint64 *gb_lifetime_rows_get (const GbRows *rows, const char *name);

#define GB_KERNEL_PROCESS_PROVIDER "22fb2cd6-0e7b-422b-a0c7-2fad1fd0e716"

/* Whether the kernel or its provider logged starts, ends or rundowns in @group. Other formats have no events,
 * and always list theirs. */
gboolean gb_lifetimes_are_recorded (const GbTrace *trace, guint16 group);

/* Clamped to the range of the row's file, and so never empty. */
extern const GbColumn gb_lifetime_start;
extern const GbColumn gb_lifetime_end;
extern const GbColumn gb_lifetime_is_transient;
void gb_lifetime_label (gint64 is_transient, GString *out);

/* clang-format off */
#define GB_LIFETIME_COLUMNS(lifetime_guid, start_guid, end_guid, duration_guid, count_guid) \
  { "Lifetime", lifetime_guid, GB_TYPE_TEXT, \
    N_ ("Transient if it started or ended during the recording; else Permanent."), \
    .from = &gb_lifetime_is_transient, .label = gb_lifetime_label, .usual_width = 110 }, \
  { "Start Time", start_guid, GB_TYPE_TIMESTAMP, N_ ("When it started; the trace’s start if that was earlier."), \
    .from = &gb_lifetime_start, .usual_width = 130 }, \
  { "End Time", end_guid, GB_TYPE_TIMESTAMP, N_ ("When it ended; the trace’s end if that was later."), \
    .from = &gb_lifetime_end, .usual_width = 130 }, \
  { "Duration", duration_guid, GB_TYPE_DURATION, N_ ("How long it lasted, within the trace."), \
    .compute = gb_batch_compute_duration, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 }, \
  { "Count", count_guid, GB_TYPE_NUMBER, N_ ("The number of rows."), .compute = gb_batch_compute_one, \
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 90 }
/* clang-format on */

#define GB_LIFETIME_TABLE                                                                                    \
  .category = N_ ("System Activity"), .record_command = "wpr -start GeneralProfile", .derive = derive,       \
  .is_recorded = is_recorded, .columns = columns, .n_columns = G_N_ELEMENTS (columns),                       \
  .start = &gb_lifetime_start, .end = &gb_lifetime_end
