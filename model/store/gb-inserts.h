/* Collects rows for one small table, and inserts many with one statement, which takes a third of the time. */
#pragma once

#include <sqlite3.h>

#include "model/store/gb-store-writer.h"

typedef struct
{
  guint n_columns;
  GArray *cells; /* GbStoreCell */
  GStringChunk *texts;
} GbInserts;

GbInserts *gb_inserts_new (guint n_columns);
void gb_inserts_free (GbInserts *inserts);
/* It copies the texts. Returns whether there are enough rows to write. */
gboolean gb_inserts_add (GbInserts *inserts, const GbStoreCell *cells);
/* The sum of the rows' checksums. */
guint64 gb_inserts_compute_checksum (const GbInserts *inserts, const char *table);
/* If the rows' ids are the ones that SQLite would give them, leaves that to it, which spares a search for
 * each. The checksum cannot be computed afterwards. */
void gb_inserts_omit_ids (GbInserts *inserts, sqlite3 *db, const char *table);
/* Returns SQLite's status. */
int gb_inserts_write (const GbInserts *inserts, sqlite3 *db, const char *table);

/* These two are for any insert. A cell that is GB_NULL is bound as NULL. */
int gb_inserts_prepare (sqlite3 *db, const char *table, guint n_columns, guint n_rows,
                        sqlite3_stmt **statement);
int gb_inserts_run (sqlite3_stmt *statement, const GbStoreCell *cells, guint n_cells);
