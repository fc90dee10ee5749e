#include "model/sql/gb-sql-export.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/sql/gb-sql-value.h"
#include "model/store/gb-cache.h"

#define COPIED_BYTES (1 << 20)

struct GbSqlExport
{
  const char *const *names;
  const GbType *types;
  guint n_columns;
  GbVariantKind *kinds; /* the widest so far */
  GString *text;
  char *scratch_path;
  GbFile *claim; /* keeps the cache from taking the file for a leftover */
  sqlite3 *db;
  sqlite3_stmt *insert;
};

static gboolean
check (int status, GError **error)
{
  if (status != SQLITE_OK)
    g_set_error (error, GB_ERROR, GB_ERROR_STORE, _ ("cannot write the database: %s"),
                 sqlite3_errstr (status));
  return status == SQLITE_OK;
}

static gboolean
make_scratch_file (GbSqlExport *self, GError **error)
{
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autofree char *path = g_build_filename (folder, "result.sqlite-XXXXXX", NULL);
  const int descriptor = g_mkstemp (path);

  if (descriptor < 0)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_STORE, "%s: %s", folder, g_strerror (errno));
      return FALSE;
    }
  g_close (descriptor, NULL);
  self->scratch_path = g_steal_pointer (&path);
  self->claim = gb_file_open (self->scratch_path, error);
  if (self->claim != NULL)
    gb_file_try_lock (self->claim);
  return self->claim != NULL;
}

/* The types are known only after the last row, so the rows wait in a table that has none. */
static int
start_staging (GbSqlExport *self)
{
  g_autoptr (GString) create =
    g_string_new ("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; CREATE TEMP TABLE staged (");
  g_autoptr (GString) insert = g_string_new ("INSERT INTO staged VALUES (");
  int status =
    sqlite3_open_v2 (self->scratch_path, &self->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

  for (guint i = 0; i < self->n_columns; i++)
    {
      g_string_append_printf (create, "c%u%c", i, i + 1 < self->n_columns ? ',' : ')');
      g_string_append (insert, i + 1 < self->n_columns ? "?," : "?)");
    }
  if (status == SQLITE_OK)
    status = sqlite3_exec (self->db, create->str, NULL, NULL, NULL);
  return status == SQLITE_OK ? sqlite3_prepare_v2 (self->db, insert->str, -1, &self->insert, NULL) : status;
}

GbSqlExport *
gb_sql_export_new (const char *const *names, const GbType *types, GError **error)
{
  const guint n_columns = g_strv_length ((char **) names);
  GbSqlExport *self = g_new (GbSqlExport, 1);

  *self = (GbSqlExport){ names, types, n_columns, g_new0 (GbVariantKind, n_columns), g_string_new (NULL) };
  if (!make_scratch_file (self, error) || !check (start_staging (self), error))
    g_clear_pointer (&self, gb_sql_export_free);
  return self;
}

void
gb_sql_export_free (GbSqlExport *self)
{
  sqlite3_finalize (self->insert);
  sqlite3_close (self->db);
  g_clear_pointer (&self->claim, gb_file_close);
  if (self->scratch_path != NULL)
    g_unlink (self->scratch_path);
  g_free (self->scratch_path);
  g_string_free (self->text, TRUE);
  g_free (self->kinds);
  g_free (self);
}

gboolean
gb_sql_export_add_row (GbSqlExport *self, const GbVariant *row, GError **error)
{
  for (guint i = 0; i < self->n_columns; i++)
    {
      const GbVariantKind kind =
        row[i].kind == GB_VARIANT_INTEGER && row[i].integer > G_MAXINT64 ? GB_VARIANT_TEXT : row[i].kind;
      const int place = (int) i + 1;

      self->kinds[i] = MAX (self->kinds[i], kind);
      if (kind == GB_VARIANT_INTEGER)
        sqlite3_bind_int64 (self->insert, place, (gint64) row[i].integer);
      else if (kind == GB_VARIANT_REAL)
        sqlite3_bind_double (self->insert, place, row[i].real);
      else if (kind == GB_VARIANT_EMPTY)
        sqlite3_bind_null (self->insert, place);
      else
        {
          gb_sql_value_append (g_string_truncate (self->text, 0), &row[i]);
          sqlite3_bind_text (self->insert, place, g_utf8_make_valid (self->text->str, -1), -1, g_free);
        }
    }
  sqlite3_step (self->insert);
  return check (sqlite3_reset (self->insert), error);
}

static const char *
choose_type (GbVariantKind kind, GbType type)
{
  if (kind == GB_VARIANT_EMPTY)
    kind = gb_type_is_share (type)     ? GB_VARIANT_REAL
           : gb_type_is_numeric (type) ? GB_VARIANT_INTEGER
                                       : GB_VARIANT_TEXT;
  return kind == GB_VARIANT_INTEGER ? "INTEGER" : kind == GB_VARIANT_REAL ? "REAL" : "TEXT";
}

static gboolean
copy_file (const char *from_path, const char *to_path, GError **error)
{
  g_autoptr (GbFile) from = gb_file_open (from_path, error);
  g_autoptr (GbNewFile) to = from != NULL ? gb_new_file_open (to_path, error) : NULL;
  g_autofree char *buffer = g_malloc (COPIED_BYTES);

  for (guint64 done = 0; to != NULL && done < gb_file_get_size (from); done += COPIED_BYTES)
    {
      const gsize size = MIN (COPIED_BYTES, gb_file_get_size (from) - done);

      if (!gb_file_read (from, done, buffer, size, error) || !gb_new_file_write (to, buffer, size, error))
        return FALSE;
    }
  return to != NULL && gb_new_file_commit (to, error);
}

gboolean
gb_sql_export_save (GbSqlExport *self, const char *path, GError **error)
{
  g_autoptr (GString) sql = g_string_new ("CREATE TABLE result (");

  for (guint i = 0; i < self->n_columns; i++)
    {
      g_string_replace (g_string_assign (self->text, self->names[i]), "\"", "\"\"", 0);
      g_string_append_printf (sql, "\"%s\" %s%s", self->text->str,
                              choose_type (self->kinds[i], self->types[i]),
                              i + 1 < self->n_columns ? ", " : ");");
    }
  /* A column's type converts the values that go into it. */
  g_string_append (sql, "INSERT INTO result SELECT * FROM staged; COMMIT");
  return check (sqlite3_exec (self->db, sql->str, NULL, NULL, NULL), error) &&
         copy_file (self->scratch_path, path, error);
}
