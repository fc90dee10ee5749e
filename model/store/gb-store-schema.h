/* What the store's writer and reader agree on. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

/* Raise it whenever the schema, or what the import puts in it, changes: older stores are then rebuilt. */
#define GB_STORE_VERSION 8

/* Pages are kept with the chunks' data, under this name. */
#define GB_STORE_PAGES "page"

extern const char gb_store_schema[];

/* A checksum of every small table. Column chunks carry their own. */
gboolean gb_store_compute_seal (sqlite3 *db, gint64 *seal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)
