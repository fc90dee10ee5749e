/* The input is a byte that chooses a table, and a query. It is completed, parsed, and used on a small trace.
 */
#include "model/query/gb-completion.h"
#include "model/table/gb-table-registry.h"
#include "tests/fuzz/gb-fuzz-tables.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"

static const GbTable *
choose_table (guint8 choice)
{
  const GbTable *const *tables = gb_tables_list ();
  guint count = 1;

  while (tables[count] != NULL)
    count++;
  return tables[choice % count];
}

static void
complete (const char *text, gsize cursor, const GbQueryContext *context)
{
  GbQuerySpan replaced;
  g_autofree const char **names = gb_query_complete (text, cursor, context, &replaced);

  if (names != NULL)
    g_assert_true (replaced.start <= replaced.end && replaced.end <= strlen (text));
}

static gboolean
parse (const char *text, GbQueryContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbQuery) query = gb_query_parse (text, context, &error);

  g_assert_true ((query == NULL) == (error != NULL));
  if (query != NULL)
    return TRUE;
  g_assert_true (context->fault.start <= context->fault.end && context->fault.end <= strlen (text));
  assert_utf8 (error->message);
  g_free (gb_query_point_at (text, context->fault));
  return FALSE;
}

/* As the filter, and as the query for the groups to open, under the table's first tree or first column. */
static void
use (const char *text, const GbTable *table)
{
  g_autoptr (GbPreset) preset = gb_preset_new ("Fuzz");
  const GbColumn *key = table->columns;
  GbTrace *trace = gb_fuzz_trace_get ();

  for (guint i = 0; i < table->n_columns && key->type != GB_TYPE_TREE; i++)
    if (table->columns[i].type == GB_TYPE_TREE)
      key = &table->columns[i];
  gb_preset_add_column (preset, key, G_MAXUINT, GB_ZONE_KEYS);
  preset->filter = g_strdup (text);
  preset->filter_keeps = strlen (text) % 2 == 0;
  preset->expansion_query = g_strdup (text);
  gb_fuzz_compute_view (trace, table, preset, gb_trace_get_info (trace)->full);
}

static gboolean
run (const guint8 *data, gsize size)
{
  if (size == 0)
    return FALSE;

  g_autofree char *text = g_strndup ((const char *) data + 1, size - 1);
  GbQueryContext context = { choose_table (data[0]), GB_QUERY_ABOUT_GROUPS };

  complete (text, strlen (text) / 2, &context);
  complete (text, strlen (text), &context);
  if (!parse (text, &context))
    return FALSE;
  use (text, context.table);
  return TRUE;
}

static void
add_query (GPtrArray *seeds, guint8 choice, const char *text)
{
  GByteArray *seed = g_byte_array_append (g_byte_array_new (), &choice, 1);

  g_ptr_array_add (
    seeds, g_byte_array_free_to_bytes (g_byte_array_append (seed, (const guint8 *) text, strlen (text))));
}

static void
add_seeds (GPtrArray *seeds)
{
  static const char *const queries[] = {
    "[Process]:=\"app.exe (100)\" AND NOT (CPU:0..1 OR Weight:>=1.5ms)",
    "Module:*'l.b\\.(dll|exe)' Function:~a*? Module:$=lib Module:$<“li” Module:~!x Module:<>''",
    "Stack:~<\"[Root]/app.exe!?/lib.dll!?\" OR Stack:=\"[Root]\" OR Stack:~>dll!?",
    "[Series Name]:=Stack AND [% Weight]:<0x10",
  };
  const GbTable *const *tables = gb_tables_list ();

  for (guint8 i = 0; tables[i] != NULL; i++)
    {
      for (gsize j = 0; tables[i] == &gb_table_sampled && j < G_N_ELEMENTS (queries); j++)
        add_query (seeds, i, queries[j]);
      for (guint j = 0; j < tables[i]->n_columns; j++)
        {
          g_autoptr (GString) term = g_string_new (NULL);

          gb_query_append_term (term, tables[i]->columns[j].name, j % 2 == 0 ? "=" : ">", "1");
          if (tables[i]->columns[j].type != GB_TYPE_PARENT_SHARE)
            add_query (seeds, i, term->str);
        }
    }
}

const GbFuzzTarget gb_fuzz_query = { "query", run, add_seeds, 5000 };
