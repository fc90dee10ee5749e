/* The source Sql, and the columns that an expression computes. Both run in the sandbox of every query. */
#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/definitions/gb-definition-rows.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-result.h"
#include "model/sql/gb-sql-stacks.h"

/* What the trace spends on each text, beside its letters. */
#define TEXT_OVERHEAD_BYTES 40
#define MAX_TEXT_BYTES (256 << 20)

typedef struct
{
  GbQueryRun *run;
  guint line; /* of what is being read or computed */
  GbSqlQuery *query;
  GbIdMap stacks;
  GError *error;
} Cursor;

/* Tells its error, if it has one, as a fault of the definition. */
static gboolean
close_cursor (Cursor *cursor, GError **error)
{
  g_autoptr (GError) fault = cursor->error;

  g_clear_pointer (&cursor->query, gb_sql_query_free);
  gb_id_map_clear (&cursor->stacks);
  if (fault == NULL)
    return TRUE;
  if (g_error_matches (fault, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      g_error_matches (fault, GB_ERROR, GB_ERROR_STORE_DAMAGED) ||
      g_error_matches (fault, GB_ERROR, GB_ERROR_DEFINITION))
    g_propagate_error (error, g_steal_pointer (&fault));
  else
    gb_definition_fail (cursor->run->definition, cursor->line, error, "%s", fault->message);
  return FALSE;
}

static void
open_cursor (Cursor *cursor, const char *sql, const GPtrArray *tables)
{
  const GbQueryRun *run = cursor->run;
  const gint64 spent_s = (g_get_monotonic_time () - run->started_us) / G_USEC_PER_SEC;
  const GbSqlOptions options = { { GB_SQL_MEMORY_BYTES, MAX (GB_SQL_SAVED_QUERY_LIMIT_S - spent_s, 0) },
                                 run->cancellable,
                                 tables };

  cursor->query = gb_sql_query_new (run->trace, sql, &options, NULL, &cursor->error);
}

/* NULL at the end, and after a failure. */
static const GbVariant *
step (Cursor *cursor)
{
  const GbVariant *row = NULL;

  return cursor->error == NULL && gb_sql_query_step (cursor->query, &row, &cursor->error) ? row : NULL;
}

/* The trace keeps its texts for ever, so a query may add only so many. */
static void
charge_text (Cursor *cursor, const char *text)
{
  GbQueryRun *run = cursor->run;
  const guint32 id = gb_strings_intern (gb_trace_get_strings (run->trace), text);

  if (id < run->n_strings)
    return;
  run->n_strings = id + 1;
  run->text_bytes += strlen (text) + TEXT_OVERHEAD_BYTES;
  if (run->text_bytes > MAX_TEXT_BYTES && cursor->error == NULL)
    gb_definition_fail (run->definition, cursor->line, &cursor->error,
                        _ ("the table has more than %d MiB of different texts"), MAX_TEXT_BYTES >> 20);
}

static gint64
make_cell (Cursor *cursor, const GbRecipe *recipe, const GbVariant *value)
{
  const GbQueryRun *run = cursor->run;
  const GbType type = recipe->conversion.type;

  if (value->kind == GB_VARIANT_EMPTY || cursor->error != NULL)
    return GB_NULL;
  if (value->kind == GB_VARIANT_TEXT && gb_type_is_numeric (type))
    gb_definition_fail (run->definition, recipe->line, &cursor->error,
                        _ ("the query gives a text for a column of the type %s"), gb_type_get_name (type));
  else if (type == GB_TYPE_TREE)
    return value->kind == GB_VARIANT_TEXT &&
               (cursor->stacks.size > 0 ||
                gb_sql_stacks_load (&cursor->stacks, run->trace, run->cancellable, &cursor->error))
             ? gb_sql_stacks_find (&cursor->stacks, value->text)
             : GB_NULL;
  else if (value->kind == GB_VARIANT_TEXT)
    charge_text (cursor, value->text);

  const gint64 cell = gb_conversion_apply (&recipe->conversion, run->trace, value);

  if (type == GB_TYPE_TEXT && value->kind != GB_VARIANT_TEXT && cell != GB_NULL)
    charge_text (cursor, gb_strings_get (gb_trace_get_strings (run->trace), cell));
  return cell;
}

static guint
find_result (Cursor *cursor, const GbRecipe *recipe)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  g_autofree char *wanted = gb_sql_name_for (recipe->result_name);

  for (guint i = 0; i < gb_sql_query_count_columns (cursor->query); i++)
    {
      g_ptr_array_add (names, gb_sql_name_for (gb_sql_query_get_name (cursor->query, i)));
      if (g_str_equal (names->pdata[i], wanted))
        return i;
    }
  g_autofree char *suggestion = gb_suggestion_write (wanted, (const char *const *) names->pdata, NULL);

  gb_definition_fail (cursor->run->definition, recipe->line, &cursor->error,
                      _ ("the query has no column “%s”; %s"), wanted, suggestion);
  return 0;
}

GbRows *
gb_query_run_select (GbQueryRun *run, GError **error)
{
  const GbDefinition *definition = run->definition;
  g_autoptr (GPtrArray) arrays = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  const guint n_later_arrays = gb_definition_count_later_arrays (definition);
  Cursor cursor = { run, definition->query->line };
  guint places[GB_DEFINITION_MAX_COLUMNS] = { 0 };
  guint32 count = 0;

  open_cursor (&cursor, definition->query->text, definition->readable);
  for (guint i = 0; i < definition->n_columns; i++)
    {
      g_ptr_array_add (arrays, g_array_sized_new (FALSE, FALSE, sizeof (gint64), 1));
      if (definition->recipes[i].result_name != NULL && cursor.error == NULL)
        places[i] = find_result (&cursor, &definition->recipes[i]);
    }
  for (const GbVariant *row;
       (row = step (&cursor)) != NULL &&
       gb_definition_check_size (definition, (guint64) ++count * n_later_arrays, &cursor.error);)
    for (guint i = 0; i < definition->n_columns; i++)
      if (definition->recipes[i].result_name != NULL)
        g_array_append_vals (
          arrays->pdata[i], (const gint64[]){ make_cell (&cursor, &definition->recipes[i], &row[places[i]]) },
          1);
  if (!close_cursor (&cursor, error))
    return NULL;

  GbRows *rows = gb_rows_new (count);

  for (guint i = 0; i < definition->n_columns; i++)
    if (definition->recipes[i].result_name != NULL)
      gb_rows_take_column (rows, definition->columns[i].stored, g_array_steal (arrays->pdata[i], NULL));
  return rows;
}

gboolean
gb_query_run_compute (GbQueryRun *run, GbRows *rows, guint index, GError **error)
{
  const GbRecipe *recipe = &run->definition->recipes[index];
  /* A window function changes the order of the rows, so each tells which it is. */
  g_autofree char *sql = g_strdup_printf ("SELECT %s\n, this._rowid_ FROM this", recipe->expression);
  g_autoptr (GPtrArray) tables = g_ptr_array_copy (run->definition->readable, NULL, NULL);
  gint64 *cells = gb_rows_add_column (rows, run->definition->columns[index].stored);
  g_autofree guint8 *is_set = g_new0 (guint8, rows->count + 1);
  GbDefinition so_far = *run->definition;
  Cursor cursor = { run, recipe->line };
  const GbVariant *row;
  guint32 count = 0;

  so_far.table.name = "this";
  so_far.table.columns = so_far.columns;
  so_far.table.n_columns = index;
  so_far.table.rows = rows;
  g_ptr_array_add (tables, &so_far.table);
  if (index == 0)
    return gb_definition_fail (run->definition, recipe->line, error,
                               _ ("a column with Sql needs the columns that it uses above it"));
  open_cursor (&cursor, sql, tables);
  for (; (row = step (&cursor)) != NULL && gb_sql_query_count_columns (cursor.query) == 2 &&
         row[1].kind == GB_VARIANT_INTEGER && (guint64) row[1].integer < rows->count &&
         !is_set[(guint32) row[1].integer]++;
       count++)
    cells[(guint32) row[1].integer] = make_cell (&cursor, recipe, &row[0]);
  if (cursor.error == NULL && (row != NULL || count != rows->count))
    gb_definition_fail (run->definition, recipe->line, &cursor.error,
                        _ ("Sql must be one expression with a value for each row; a total needs OVER ()"));
  return close_cursor (&cursor, error);
}
