/* Makes the rows of a definition. Beside an array for each column that has cells of its own, they have
 * "start", "thread" and, as needed, "end", "process" and "stack". */
#pragma once

#include "model/definitions/gb-definition.h"
#include "model/table/gb-rows.h"

/* The functions of its GbTable. */
GbRows *gb_definition_derive (const GbTable *table, GbTrace *trace, const char *parameters,
                              GCancellable *cancellable, GError **error);
gboolean gb_definition_is_recorded (const GbTable *table, const GbTrace *trace);
char *gb_definition_explain_lack (const GbTable *table, const GbTrace *trace);

gboolean gb_definition_check_size (const GbDefinition *definition, guint64 n_cells, GError **error);
/* How many arrays the rows get beyond those of their starts, at most. */
guint gb_definition_count_later_arrays (const GbDefinition *definition);

/* gb-event-rows.c */
GbRows *gb_definition_join_events (const GbDefinition *definition, GbTrace *trace, GCancellable *cancellable,
                                   GError **error);

/* gb-query-rows.c. All the queries of one table share its limits. */
typedef struct
{
  const GbDefinition *definition;
  GbTrace *trace;
  GCancellable *cancellable;
  gint64 started_us;
  gsize text_bytes;
  guint32 n_strings;
} GbQueryRun;

GbRows *gb_query_run_select (GbQueryRun *run, GError **error);
/* Adds the array of the column at @index, which has an expression. */
gboolean gb_query_run_compute (GbQueryRun *run, GbRows *rows, guint index, GError **error);
