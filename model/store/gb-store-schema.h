/* What the store's writer and reader agree on. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

/* Raise it whenever the schema, or what the import puts in it, changes: older stores are then rebuilt. */
#define GB_STORE_VERSION 21

/* Pages are kept with the chunks' data, under this name. */
#define GB_STORE_PAGES "page"

extern const char gb_store_schema[];

/* The seal is a checksum of every small table: the sum of one for each row. Column chunks carry their own.
 * A row's starts as its table's, which is 0 for a table outside the seal, and takes in each cell in turn. */
guint64 gb_store_seal_table (const char *table);
guint64 gb_store_seal_cell (guint64 seal, gint64 number, const char *text);
gboolean gb_store_compute_seal (sqlite3 *db, gint64 *seal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)
