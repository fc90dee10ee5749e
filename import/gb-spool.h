/* Rows that wait for the end of the import, because their owner or stack may only be known then.
 * The newest stay in memory and the rest go to a scratch file, so memory does not grow with their number.
 * A failure is kept until gb_spool_check(). */
#pragma once

#include <glib.h>

typedef struct GbSpool GbSpool;

GbSpool *gb_spool_new (const char *folder, gsize row_bytes);
void gb_spool_free (GbSpool *spool);

/* Returns the new row's number. */
guint64 gb_spool_append (GbSpool *spool, const void *row);
/* Sets the 32-bit field at @field_offset of any earlier row. */
void gb_spool_patch (GbSpool *spool, guint64 row, guint32 field_offset, guint32 value);

/* Gives each row once, in order, then NULL. No row is added or patched after the first call. */
const void *gb_spool_next (GbSpool *spool);
/* The row @distance after the last one given, if it is in the same block; else NULL. */
const void *gb_spool_peek (const GbSpool *spool, guint distance);
gboolean gb_spool_check (const GbSpool *spool, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSpool, gb_spool_free)
