#include "app/cli/gb-sql-output.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "model/base/gb-error.h"
#include "model/base/gb-grid.h"
#include "model/sql/gb-sql-export.h"
#include "model/sql/gb-sql-value.h"

/* Rows are printed a page at a time, so that text columns line up and an early error prints nothing. */
#define PAGE_ROWS 1000
#define PAGE_BYTES (1 << 20)

typedef enum
{
  FORMAT_TEXT,
  FORMAT_CSV,
  FORMAT_JSON,
  FORMAT_JSONL,
  FORMAT_SQLITE,
  N_FORMATS
} Format;

static const char *const format_names[N_FORMATS + 1] = { "text", "csv", "json", "jsonl", "sqlite" };

struct GbSqlOutput
{
  guint format;
  char *path;
  gboolean is_typed; /* its readers take a column's type from its values, and need names that differ */
  guint n_columns;
  GStrv names; /* NULL until the header is written */
  GbType *types;
  guint64 n_rows;
  guint32 top;
  gboolean has_more;
  gboolean has_printed;
  GString *cell;
  GString *page;        /* of CSV or JSON */
  GbDataWriter *writer; /* into the page */
  GbNewFile *file;
  GbGrid *grid; /* of text; NULL between pages */
  gsize grid_bytes;
  GbSqlExport *export;
  GbSqlRows *copy; /* may be NULL */
};

static Format
find_format (const char *path)
{
  g_autofree char *folded = g_ascii_strdown (path, -1);
  const char *extension = strrchr (folded, '.') != NULL ? strrchr (folded, '.') + 1 : "";
  Format format = N_FORMATS - 1;

  if (g_str_equal (extension, "db") || g_str_equal (extension, "sqlite3"))
    return FORMAT_SQLITE;
  if (g_str_equal (extension, "ndjson"))
    return FORMAT_JSONL;
  while (format > FORMAT_TEXT && !g_str_equal (extension, format_names[format]))
    format--;
  return format;
}

GbSqlOutput *
gb_sql_output_new (const char *format, const char *path, guint32 top, GError **error)
{
  g_autoptr (GbSqlOutput) output = g_new0 (GbSqlOutput, 1);
  const gboolean has_file = path != NULL && !g_str_equal (path, GB_STANDARD_OUTPUT);

  output->path = g_strdup (path);
  output->top = top;
  output->cell = g_string_new (NULL);
  output->page = g_string_new (NULL);
  if (!gb_cli_parse_format (format, format_names, &output->format, error))
    return NULL;
  if (format == NULL && has_file)
    output->format = find_format (path);
  if (output->format == FORMAT_TEXT ? has_file : output->format == FORMAT_SQLITE && path == NULL)
    {
      g_set_error_literal (
        error, GB_ERROR, GB_ERROR_USAGE,
        has_file
          ? _ ("-o needs a name that ends in .sqlite, .csv, .jsonl or .json, or one of those as --format")
          : _ ("--format sqlite needs -o FILE"));
      return NULL;
    }
  output->is_typed = output->format >= FORMAT_JSONL || (output->format == FORMAT_CSV && path != NULL);
  output->writer =
    gb_data_writer_new (output->format == FORMAT_CSV ? GB_DATA_CSV : GB_DATA_JSON, output->page);
  return path == NULL || gb_files_check_target (path, error) ? g_steal_pointer (&output) : NULL;
}

void
gb_sql_output_free (GbSqlOutput *output)
{
  g_clear_pointer (&output->export, gb_sql_export_free);
  g_clear_pointer (&output->grid, gb_grid_free);
  g_clear_pointer (&output->file, gb_new_file_free);
  g_clear_pointer (&output->writer, gb_data_writer_free);
  g_string_free (output->page, TRUE);
  g_string_free (output->cell, TRUE);
  g_strfreev (output->names);
  g_free (output->types);
  g_free (output->path);
  g_free (output);
}

static void
name_columns (GbSqlOutput *output, const GbSqlQuery *shape)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  output->n_columns = gb_sql_query_count_columns (shape);
  output->names = g_new0 (char *, output->n_columns + 1);
  output->types = g_new (GbType, output->n_columns);
  for (guint i = 0; i < output->n_columns; i++)
    {
      g_string_assign (output->cell, gb_sql_query_get_name (shape, i));
      for (guint twin = 2;
           output->is_typed && !g_hash_table_add (taken, g_ascii_strdown (output->cell->str, -1)); twin++)
        g_string_printf (output->cell, "%s_%u", gb_sql_query_get_name (shape, i), twin);
      output->names[i] = g_strdup (output->cell->str);
      output->types[i] = gb_sql_query_get_type (shape, i);
    }
}

static void
start_grid (GbSqlOutput *output)
{
  output->grid = gb_grid_new (output->n_columns);
  for (guint i = 0; i < output->n_columns; i++)
    gb_grid_add (output->grid, output->names[i]);
}

static void
add_header (const GbSqlOutput *output)
{
  gb_data_begin_object (output->writer, NULL);
  if (output->format == FORMAT_CSV)
    gb_data_begin_row (output->writer);
  else
    gb_data_begin_array (output->writer, "columns");
  for (guint i = 0; i < output->n_columns; i++)
    gb_data_add_text (output->writer, NULL, output->names[i]);
  gb_data_end (output->writer);
  gb_data_begin_array (output->writer, "rows");
}

static gboolean
start (GbSqlOutput *output, const GbSqlQuery *shape, GError **error)
{
  name_columns (output, shape);
  if (output->format == FORMAT_SQLITE)
    {
      output->export = gb_sql_export_new ((const char *const *) output->names, output->types, error);
      return output->export != NULL;
    }
  if (output->format == FORMAT_TEXT)
    start_grid (output);
  else if (output->format != FORMAT_JSONL)
    add_header (output);
  if (output->path != NULL)
    output->file = gb_new_file_open (output->path, error);
  return output->path == NULL || output->file != NULL;
}

static gboolean
print_page (GbSqlOutput *output, GError **error)
{
  if (output->grid != NULL)
    {
      fputs (output->has_printed ? "\n" : "", stdout);
      gb_grid_print (output->grid, "");
      g_clear_pointer (&output->grid, gb_grid_free);
    }
  if (output->file == NULL)
    fputs (output->page->str, stdout);
  else if (!gb_new_file_write (output->file, output->page->str, output->page->len, error))
    return FALSE;
  g_string_truncate (output->page, 0);
  output->grid_bytes = 0;
  output->has_printed = TRUE;
  return TRUE;
}

static void
add_text_row (GbSqlOutput *output, const GbVariant *row)
{
  if (output->grid == NULL)
    start_grid (output);
  for (guint i = 0; i < output->n_columns; i++)
    {
      gb_sql_value_append (g_string_truncate (output->cell, 0), &row[i]);
      gb_grid_add (output->grid, output->cell->str);
      output->grid_bytes += output->cell->len;
      if (gb_variant_is_number (&row[i]))
        gb_grid_align_right (output->grid, i);
    }
}

static void
add_data_row (const GbSqlOutput *output, const GbVariant *row)
{
  const gboolean has_names = output->format == FORMAT_JSONL;

  if (has_names)
    gb_data_begin_row (output->writer);
  else
    gb_data_begin_array_row (output->writer);
  for (guint i = 0; i < output->n_columns; i++)
    {
      GbVariant value = row[i];

      /* Readers would take one hexadecimal column for numbers, and the next for texts. */
      value.is_hex &= !output->is_typed;
      gb_sql_value_append (g_string_truncate (output->cell, 0), &value);
      if (output->is_typed && row[i].kind == GB_VARIANT_REAL && strpbrk (output->cell->str, ".e") == NULL)
        g_string_append (output->cell, ".0");
      gb_data_add_value (output->writer, has_names ? output->names[i] : NULL, output->cell->str,
                         value.kind == GB_VARIANT_TEXT || value.is_hex);
    }
  /* Readers of CSV skip an empty line. */
  if (output->is_typed && output->format == FORMAT_CSV && output->n_columns == 1 && output->cell->len == 0)
    g_string_append (output->page, "\"\"");
  gb_data_end (output->writer);
}

static gboolean
add_row (GbSqlOutput *output, const GbVariant *row, GError **error)
{
  output->n_rows++;
  if (output->copy != NULL)
    gb_sql_rows_add (output->copy, row);
  if (output->export != NULL)
    return gb_sql_export_add_row (output->export, row, error);
  if (output->format == FORMAT_TEXT)
    add_text_row (output, row);
  else
    add_data_row (output, row);
  return (output->n_rows % PAGE_ROWS != 0 && output->page->len + output->grid_bytes <= PAGE_BYTES) ||
         print_page (output, error);
}

static gboolean
finish (GbSqlOutput *output, GError **error)
{
  if (output->export != NULL)
    return gb_sql_export_save (output->export, output->path, error);
  if (output->format == FORMAT_CSV || output->format == FORMAT_JSON)
    {
      gb_data_end (output->writer);
      gb_cli_add_more (output->writer, "more_rows", output->has_more ? -1 : 0);
      gb_data_end (output->writer);
    }
  return print_page (output, error) && (output->file == NULL || gb_new_file_commit (output->file, error));
}

gboolean
gb_sql_output_write (GbSqlOutput *output, const GbSqlQuery *shape, GbSqlQuery *query, GError **error)
{
  if (output->names == NULL && !start (output, shape, error))
    return FALSE;
  for (guint64 place = 0; !ferror (stdout); place++)
    {
      const GbVariant *row;

      if (!gb_sql_query_step (query, &row, error))
        return FALSE;
      output->has_more = row != NULL;
      if (row == NULL || (output->top > 0 && place == output->top))
        break;
      if (place >= output->n_rows && !add_row (output, row, error))
        return FALSE;
    }
  return finish (output, error);
}

void
gb_sql_output_copy_to (GbSqlOutput *output, GbSqlRows *copy)
{
  output->copy = copy;
}

gboolean
gb_sql_output_is_whole (const GbSqlOutput *output)
{
  return !output->has_more && !ferror (stdout);
}
