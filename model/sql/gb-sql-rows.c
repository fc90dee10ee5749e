/* The cells, and the different texts. Each cell is a word: a number, or the place of its text. It is stored
 * as its difference from the word above it: one byte with the GbVariantKind, the sign and the length, and
 * then that many bytes, the lowest first. */

#include "config.h"

#include "model/sql/gb-sql-rows.h"

#include <glib/gi18n.h>

#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/sql/gb-sql-value.h"

#define MOST_MIB 512
#define LENGTH_MASK 15u
#define IS_NEGATIVE 16u
#define KIND_SHIFT 5

struct GbSqlRows
{
  guint n_columns;
  gsize most_bytes;
  guint64 *last_words;
  GString *cells;
  GString *texts;
  GbIdMap places; /* by the hash of a text, and plus 1 */
};

GbSqlRows *
gb_sql_rows_new (guint n_columns, gsize most_bytes)
{
  return g_memdup2 (&(GbSqlRows){ n_columns, most_bytes, g_new0 (guint64, n_columns), g_string_new (NULL),
                                  g_string_new (NULL) },
                    sizeof (GbSqlRows));
}

void
gb_sql_rows_free (GbSqlRows *rows)
{
  gb_id_map_clear (&rows->places);
  g_string_free (rows->texts, TRUE);
  g_string_free (rows->cells, TRUE);
  g_free (rows->last_words);
  g_free (rows);
}

static guint64
add_text (GbSqlRows *rows, const char *text)
{
  const gsize size = strlen (text) + 1;
  guint32 *place = gb_id_map_slot (&rows->places, gb_hash (text, size, 0));

  if (*place == 0)
    {
      *place = rows->texts->len + 1;
      g_string_append_len (rows->texts, text, (gssize) size);
    }
  return *place - 1;
}

static void
add_cell (GbSqlRows *rows, const GbVariant *cell, guint64 *last_word)
{
  g_autofree char *large = gb_sql_value_spell_large (cell);
  const GbVariantKind kind = large != NULL ? GB_VARIANT_TEXT : cell->kind;
  guint64 word = kind == GB_VARIANT_TEXT      ? add_text (rows, large != NULL ? large : cell->text)
                 : kind == GB_VARIANT_INTEGER ? (guint64) cell->integer
                                              : *last_word;
  const gsize head = rows->cells->len;

  if (kind == GB_VARIANT_REAL)
    memcpy (&word, &cell->real, sizeof word);

  const gboolean is_negative = (gint64) (word - *last_word) < 0;

  g_string_append_c (rows->cells, 0);
  for (guint64 rest = is_negative ? *last_word - word : word - *last_word; rest != 0; rest >>= 8)
    g_string_append_c (rows->cells, (char) rest);
  rows->cells->str[head] =
    (char) (kind << KIND_SHIFT | (is_negative ? IS_NEGATIVE : 0) | (rows->cells->len - head - 1));
  *last_word = word;
}

static gboolean
fits (const GbSqlRows *rows)
{
  return rows->cells->len + rows->texts->len <= rows->most_bytes;
}

gboolean
gb_sql_rows_add (GbSqlRows *rows, const GbVariant *row)
{
  for (guint i = 0; i < rows->n_columns && fits (rows); i++)
    add_cell (rows, &row[i], &rows->last_words[i]);
  return fits (rows);
}

GVariant *
gb_sql_rows_pack (const GbSqlRows *rows)
{
  if (!fits (rows))
    return NULL;
  return g_variant_new (
    "(@ay@ay)", g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, rows->cells->str, rows->cells->len, 1),
    g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, rows->texts->str, rows->texts->len, 1));
}

GVariant *
gb_sql_rows_collect (GbSqlQuery *query, guint n_columns, GError **error)
{
  g_autoptr (GbSqlRows) rows = gb_sql_rows_new (n_columns, (gsize) MOST_MIB << 20);
  const GbVariant *row;

  while (gb_sql_query_step (query, &row, error))
    {
      if (row == NULL)
        return gb_sql_rows_pack (rows);
      if (!gb_sql_rows_add (rows, row + gb_sql_query_count_columns (query) - n_columns))
        {
          g_set_error (
            error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
            _ ("the query takes more than %d MiB from this trace; filter or group the rows of one table"),
            MOST_MIB);
          break;
        }
    }
  return NULL;
}

/* Returns the next cell. */
static const guint8 *
bind_cell (sqlite3_stmt *insert, int place, const guint8 *cell, guint64 *word, const char *texts)
{
  const GbVariantKind kind = *cell >> KIND_SHIFT;
  const guint length = *cell & LENGTH_MASK;
  guint64 difference = 0;
  double real;

  for (guint i = length; i > 0; i--)
    difference = difference << 8 | cell[i];
  *word += (*cell & IS_NEGATIVE) != 0 ? -difference : difference;
  memcpy (&real, word, sizeof real);
  if (kind == GB_VARIANT_INTEGER)
    sqlite3_bind_int64 (insert, place, (gint64) *word);
  else if (kind == GB_VARIANT_REAL)
    sqlite3_bind_double (insert, place, real);
  else
    sqlite3_bind_text (insert, place, kind == GB_VARIANT_TEXT ? texts + *word : NULL, -1, SQLITE_STATIC);
  return cell + 1 + length;
}

int
gb_sql_rows_insert (GVariant *rows, sqlite3_stmt *insert)
{
  g_autoptr (GVariant) cells = g_variant_get_child_value (rows, 0);
  g_autoptr (GVariant) texts = g_variant_get_child_value (rows, 1);
  const guint8 *first_cell = g_variant_get_data (cells);
  const char *first_text = g_variant_get_data (texts);
  const gsize size = g_variant_get_size (cells);
  const int n_columns = sqlite3_bind_parameter_count (insert);
  g_autofree guint64 *words = g_new0 (guint64, n_columns);
  int status = SQLITE_OK;

  for (const guint8 *cell = first_cell; (gsize) (cell - first_cell) < size && status == SQLITE_OK;)
    {
      for (int i = 0; i < n_columns; i++)
        cell = bind_cell (insert, i + 1, cell, &words[i], first_text);
      sqlite3_step (insert);
      status = sqlite3_reset (insert);
    }
  return status;
}
