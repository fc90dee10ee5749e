/* What the store's writer and reader agree on. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

/* Raise it whenever the schema, or what the import puts in it, changes: older stores are then rebuilt. */
#define GB_STORE_VERSION 33

/* Pages are kept with the chunks' data, under this name. */
#define GB_STORE_PAGES "page"
/* The column of those that are compressed; the others have an empty name. */
#define GB_STORE_PACKED "zstd"

extern const char gb_store_schema[];

/* A chunk's long rows are stored a second time, in columns whose names start with this. The column that has
 * no more of a name holds their places in the chunk. */
#define GB_STORE_LONG_ROWS "+"

/* The checksum of a small table is the sum of one for each row. A row's starts as gb_store_begin_checksum()
 * says, and takes in each cell in turn. That is 0 for the tables that have none: column chunks carry their
 * own. */
guint64 gb_store_begin_checksum (const char *table);
guint64 gb_store_add_to_checksum (guint64 checksum, gint64 number, const char *text);
/* Whether the rows of @table have the checksum that the store has for them. */
gboolean gb_store_check_table (sqlite3 *db, const char *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)
