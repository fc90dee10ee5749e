/* Names for a pivot's rows that hold in another run: without the ids of processes and threads. */
#pragma once

#include "model/pivot/gb-pivot.h"

/* Zeroed, it leaves every name as it is. */
typedef struct
{
  GbIdMap plain;   /* the string id of a process or a thread title -> 1 + that of its name */
  gint64 *threads; /* for each stored thread, the string id of its name */
  guint32 n_threads;
  gboolean folds_case; /* of programs and modules, as Windows does */
} GbCompareNames;

gboolean gb_compare_names_load (GbCompareNames *names, GbTrace *trace, gboolean with_threads, GError **error);
void gb_compare_names_clear (GbCompareNames *names);

/* Sets @name to what @node is called, and @match to a text that is equal for the nodes that are one row.
 * @is_thread tells that its key is a stored thread. An <itself> node gets the name of its frame. */
void gb_compare_names_get (const GbCompareNames *names, const GbPivot *pivot, const GbNode *node,
                           gboolean is_thread, GString *name, GString *match);
