#include "model/sql/gb-sql-result.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/base/gb-error.h"
#include "model/sql/gb-sql-parameters.h"
#include "model/sql/gb-sql-stacks.h"
#include "model/sql/gb-sql-value.h"
#include "model/table/gb-format.h"

/* The string table's overhead for each string. */
#define STRING_OVERHEAD_BYTES 40

/* The kinds of value that a column holds. */
typedef enum
{
  HAS_TEXT = 1 << 0,
  HAS_NUMBER = 1 << 1,
  HAS_FRACTION = 1 << 2,
  HAS_HUGE = 1 << 3,    /* beyond any time or size */
  HAS_NO_CELL = 1 << 4, /* past 63 bits, or the one integer that stands for an empty cell */
} Kinds;

static Kinds
classify (const GbVariant *value)
{
  if (!gb_variant_is_number (value))
    return value->kind == GB_VARIANT_TEXT ? HAS_TEXT : 0;
  return HAS_NUMBER | (value->kind == GB_VARIANT_REAL ? HAS_FRACTION : 0) |
         (fabs (value->real) >= (double) GB_TIME_LIMIT ? HAS_HUGE : 0) |
         (value->kind == GB_VARIANT_INTEGER && (value->integer == GB_NULL || value->integer > G_MAXINT64)
            ? HAS_NO_CELL
            : 0);
}

static gboolean
can_hold (GbType type, Kinds kinds)
{
  /* An average of times is rounded to the nanosecond, as the pivot's is. */
  if (type == GB_TYPE_TIMESTAMP || type == GB_TYPE_DURATION || type == GB_TYPE_SIZE)
    return (kinds & (HAS_TEXT | HAS_HUGE)) == 0;
  return !gb_type_is_numeric (type) || (kinds & (HAS_TEXT | HAS_FRACTION | HAS_NO_CELL)) == 0;
}

/* An expression has no unit but the one that its name claims. */
static GbType
read_unit (const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  if (g_str_has_suffix (lower, "_at") ||
      g_strv_contains ((const char *const[]){ "timestamp", "start_time", "end_time", NULL }, lower))
    return GB_TYPE_TIMESTAMP;
  if (g_str_has_suffix (lower, "duration") || g_str_has_suffix (lower, "_ns"))
    return GB_TYPE_DURATION;
  return g_str_has_suffix (lower, "_bytes") ? GB_TYPE_SIZE : GB_TYPE_NUMBER;
}

static GbType
choose_type (GbType declared, const char *name, Kinds kinds)
{
  if ((kinds & HAS_NUMBER) == 0 && (kinds != 0 || declared == GB_TYPE_TEXT || declared == GB_TYPE_TREE))
    return declared == GB_TYPE_TREE ? GB_TYPE_TREE : GB_TYPE_TEXT;
  if (gb_type_is_share (declared) || (kinds == 0 && declared == GB_TYPE_VARIANT))
    return GB_TYPE_VARIANT;

  GbType wanted = gb_type_is_numeric (declared) ? declared : read_unit (name);

  return can_hold (wanted, kinds) ? wanted : GB_TYPE_VARIANT;
}

static gint64
pack (GbStrings *strings, const GbVariant *value)
{
  return value->kind == GB_VARIANT_INTEGER ? gb_variant_from_integer (strings, value->integer)
         : value->kind == GB_VARIANT_REAL  ? gb_variant_from_real (strings, value->real)
         : value->kind == GB_VARIANT_TEXT  ? gb_variant_from_text (strings, value->text)
                                           : GB_NULL;
}

static gboolean
refuse_size (const GbSqlResult *result, GError **error)
{
  g_autofree char *count = gb_format_count (result->n_rows);

  g_set_error (
    error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
    _ ("the result is too large for the window after %s rows; add a LIMIT, select fewer columns, or "
       "use “goldbar-cli sql”"),
    count);
  return FALSE;
}

static gboolean
add_rows (GbSqlResult *result, GbSqlQuery *query, Kinds *kinds, GError **error)
{
  guint n_columns = gb_sql_query_count_columns (query);
  guint32 n_strings = 0;
  gsize text_bytes = 0;
  const GbVariant *row;

  for (; gb_sql_query_step (query, &row, error); result->n_rows++)
    {
      if (row == NULL)
        return TRUE;
      for (guint i = 0; i < n_columns; i++)
        {
          gint64 cell = pack (result->strings, &row[i]);
          guint32 id = row[i].kind == GB_VARIANT_TEXT ? gb_strings_intern (result->strings, row[i].text) : 0;

          if (row[i].kind == GB_VARIANT_TEXT && id >= n_strings)
            {
              n_strings = id + 1;
              text_bytes += strlen (row[i].text) + STRING_OVERHEAD_BYTES;
            }
          kinds[i] |= classify (&row[i]);
          g_array_append_val (result->cells, cell);
          if (result->cells->len > GB_SQL_MOST_CELLS || text_bytes > GB_SQL_MOST_TEXT_BYTES)
            return refuse_size (result, error);
        }
    }
  return FALSE;
}

static GbVariant
get_value (const GbSqlResult *result, guint32 row, guint column)
{
  return gb_variant_get (result->strings,
                         g_array_index (result->cells, gint64, row * result->n_columns + column));
}

static gboolean
load_stacks (GbSqlResult *result, GbTrace *trace, GCancellable *cancellable, GError **error)
{
  return result->stacks.size > 0 || gb_sql_stacks_load (&result->stacks, trace, cancellable, error);
}

static gboolean
is_stack_or_empty (const GbSqlResult *result, const GbVariant *value)
{
  return value->kind == GB_VARIANT_EMPTY ||
         (value->kind == GB_VARIANT_TEXT && gb_sql_stacks_find (&result->stacks, value->text) != GB_NULL);
}

static gboolean
holds_stacks (const GbSqlResult *result, guint column)
{
  g_auto (GbIdMap) seen = { 0 };

  for (guint32 row = 0; row < result->n_rows; row++)
    {
      GbVariant value = get_value (result, row, column);

      if ((*gb_id_map_slot (&seen, (guintptr) value.text))++ == 0 && !is_stack_or_empty (result, &value))
        return FALSE;
    }
  return TRUE;
}

GbSqlResult *
gb_sql_result_collect (GbTrace *trace, const char *sql, const GbSqlOptions *options, GbSqlPlace *place,
                       GError **error)
{
  g_autoptr (GbSqlQuery) query = gb_sql_query_new (trace, sql, options, place, error);

  if (query == NULL)
    return NULL;

  g_autofree Kinds *kinds = g_new0 (Kinds, gb_sql_query_count_columns (query));
  g_autoptr (GbSqlResult) result = g_new (GbSqlResult, 1);

  *result = (GbSqlResult){ gb_sql_headings_new (), gb_sql_query_count_columns (query), 0,
                           g_array_new (FALSE, FALSE, sizeof (gint64)), gb_strings_new () };
  if (!add_rows (result, query, kinds, error))
    return NULL;
  for (guint i = 0; i < result->n_columns; i++)
    {
      const char *name = gb_sql_query_get_name (query, i);
      GbType type = choose_type (gb_sql_query_get_type (query, i), name, kinds[i]);

      if (type == GB_TYPE_TREE && !load_stacks (result, trace, options->cancellable, error))
        return NULL;
      /* The paths of another tree, such as that of the processes, stay texts. */
      if (type == GB_TYPE_TREE && !holds_stacks (result, i))
        type = GB_TYPE_TEXT;
      gb_sql_headings_add (result->headings, type,
                           type == GB_TYPE_VARIANT && (kinds[i] & (HAS_FRACTION | HAS_TEXT)) == HAS_FRACTION,
                           name);
    }
  return g_steal_pointer (&result);
}

void
gb_sql_result_free (GbSqlResult *result)
{
  g_array_unref (result->headings);
  g_array_unref (result->cells);
  gb_id_map_clear (&result->stacks);
  gb_strings_free (result->strings);
  g_free (result);
}

gboolean
gb_sql_result_read (GbSqlResult *result, guint column, GbType type, GbTrace *trace, gint64 *cells,
                    GCancellable *cancellable, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  g_autoptr (GString) text = g_string_new (NULL);

  if (type == GB_TYPE_TREE && !load_stacks (result, trace, cancellable, error))
    return FALSE;
  for (guint32 row = 0; row < result->n_rows; row++)
    {
      GbVariant value = get_value (result, row, column);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (type == GB_TYPE_TREE ? !is_stack_or_empty (result, &value) : !can_hold (type, classify (&value)))
        {
          g_set_error (
            error, GB_ERROR, GB_ERROR_QUERY,
            _ ("“%s” has another type than when the query was saved; run it again in the SQL Console"),
            g_array_index (result->headings, GbSqlHeading, column).name);
          return FALSE;
        }
      if (type == GB_TYPE_VARIANT || value.kind == GB_VARIANT_EMPTY)
        cells[row] = pack (strings, &value);
      else if (type == GB_TYPE_TREE)
        cells[row] = gb_sql_stacks_find (&result->stacks, value.text);
      else if (type != GB_TYPE_TEXT)
        cells[row] = value.kind == GB_VARIANT_REAL ? llround (value.real) : (gint64) value.integer;
      else
        {
          gb_sql_value_append (g_string_truncate (text, 0), &value);
          cells[row] = gb_strings_intern (strings, text->str);
        }
    }
  return TRUE;
}
