/* The named rows of one table, by owner and then by end. */
#pragma once

#include "model/engine/gb-slice.h"

typedef struct
{
  GbSlice *slice;
  const gint64 *owners;
  const gint64 *starts;
  const gint64 *ends;
  const gint64 *names;
  guint32 *order;
  guint32 count;
} GbRowIndex;

typedef struct
{
  const GbTable *table;
  const GbColumn *owner;
  const GbColumn *name;
  const GbColumn *end; /* NULL for the table's */
} GbIndexedColumns;

/* It stays empty if the trace lacks the table. */
gboolean gb_row_index_load (GbRowIndex *index, GbTrace *trace, GbIndexedColumns columns, GbRange range,
                            GCancellable *cancellable, GError **error);
void gb_row_index_clear (GbRowIndex *index);

/* The row of @owner that is the first to end at @time_ns or later; or with a @step of -1, the one before.
 * -1 if there is none. */
gint64 gb_row_index_find (const GbRowIndex *index, gint64 owner, gint64 time_ns, int step);
