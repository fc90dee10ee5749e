/* Rows that wait for the end of the import, because their owner or stack may only be known then.
 * The newest stay in memory and the rest go to a scratch file, so memory does not grow with their number.
 * A failure is kept until gb_spool_check(). */
#pragma once

#include <gio/gio.h>

typedef struct GbSpool GbSpool;

/* Cancelling makes gb_spool_next() fail. */
GbSpool *gb_spool_new (GCancellable *cancellable, gsize row_bytes);
void gb_spool_free (GbSpool *spool);

/* Returns the new row's number. */
guint64 gb_spool_append (GbSpool *spool, const void *row);
/* The same with no copy: the caller fills in the row that it returns. */
void *gb_spool_add (GbSpool *spool, guint64 *number);
/* Sets the 32-bit field at @field_offset of any earlier row. */
void gb_spool_patch (GbSpool *spool, guint64 row, guint32 field_offset, guint32 value);

/* Gives each row once, in order, then NULL. No row is added or patched after the first call. */
const void *gb_spool_next (GbSpool *spool);
typedef void (*GbSpoolFunc) (guint8 *rows, guint n_rows, gsize row_bytes, gpointer data);

/* Has a worker pass each block of rows to @prepare, in order and one at a time, while those before it are
 * being given. Call it before gb_spool_next(). */
void gb_spool_set_preparer (GbSpool *spool, GbSpoolFunc prepare, gpointer data);
gboolean gb_spool_check (GbSpool *spool, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSpool, gb_spool_free)
