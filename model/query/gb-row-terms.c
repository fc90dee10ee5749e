#include "model/query/gb-row-terms.h"

#include "model/query/gb-frame-names.h"
#include "model/query/gb-query.h"
#include "model/table/gb-stack-columns.h"
#include "model/trace/gb-folds.h"
#include "model/trace/gb-stacks.h"

#define MEMO_KEY "twins"

static void
clear_term (gpointer term)
{
  g_free (((GbRowTerm *) term)->value);
}

GArray *
gb_row_terms_new (void)
{
  GArray *terms = g_array_new (FALSE, FALSE, sizeof (GbRowTerm));

  g_array_set_clear_func (terms, clear_term);
  return terms;
}

static void
add_twins (GHashTable *twins, GbTrace *trace, GbLookup lookup, guint32 count)
{
  GbStrings *strings = gb_trace_get_strings (trace);

  for (guint32 id = 0; id < count; id++)
    {
      const gint64 cell = gb_trace_look_up_thread (trace, lookup, id);

      if (cell != GB_NULL && gb_strings_get_ordinal (strings, cell) > 0)
        g_hash_table_add (twins, (gpointer) gb_strings_get (strings, cell));
    }
}

static gboolean
has_twin (GbTrace *trace, const char *text)
{
  g_autoptr (GBytes) memo = gb_trace_recall (trace, MEMO_KEY);

  if (memo == NULL)
    {
      GHashTable *twins = g_hash_table_new (g_str_hash, g_str_equal);

      add_twins (twins, trace, GB_LOOKUP_PROCESS, gb_trace_get_info (trace)->n_processes);
      add_twins (twins, trace, GB_LOOKUP_THREAD_TITLE, gb_trace_get_info (trace)->n_threads);
      memo = g_bytes_new_with_free_func (twins, 1, (GDestroyNotify) g_hash_table_unref, twins);
      gb_trace_remember (trace, MEMO_KEY, memo);
    }
  return g_hash_table_contains ((GHashTable *) g_bytes_get_data (memo, NULL), text);
}

static void
number_twin (GbRowTerm *term, GbTrace *trace)
{
  if (term->column->type != GB_TYPE_TEXT || term->cell == GB_NULL || !has_twin (trace, term->value))
    return;

  g_autofree char *text = term->value;

  term->value = g_strdup_printf ("%s" GB_TWIN_MARK "%u", text,
                                 gb_strings_get_ordinal (gb_trace_get_strings (trace), term->cell) + 1);
}

/* Turns "module!?" into "module!*", but only if no frame of the module has a name. Beside named frames,
 * "module!?" is a row of its own. */
static void
widen_frames (GbRowTerm *term, const GbFrameNames *names, const char *wildcard)
{
  g_autofree char *path = term->value;
  GString *wide = g_string_new (NULL);

  for (const char *step = path, *end; *step != '\0'; step = end + (*end != '\0'))
    {
      const gsize length = strcspn (step, "!" GB_TREE_SEPARATOR);

      end = step + strcspn (step, GB_TREE_SEPARATOR);
      if (step + length + strlen (GB_UNNAMED_FUNCTION) == end &&
          g_str_has_prefix (step + length, GB_UNNAMED_FUNCTION) &&
          gb_frame_names_find (names->unnamed, step, length) != NULL)
        g_string_append (g_string_append_len (wide, step, (gssize) length), wildcard);
      else
        g_string_append_len (wide, step, end - step);
      g_string_append_len (wide, end, *end != '\0');
    }
  term->value = g_string_free (wide, FALSE);
}

static gboolean
has_tags (const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, GB_TREE_SEPARATOR, -1);

  for (guint i = 0; steps[i] != NULL; i++)
    if (steps[i][0] != '[' && strchr (steps[i], '!') == NULL)
      return TRUE;
  return FALSE;
}

/* Loading symbols changes frame tags. A path with no tags can use the plain stack column, where it stays
 * valid. */
static void
prefer_plain_stack (GbRowTerm *term, const GbTable *table)
{
  if (term->column->build_tree == NULL || strstr (term->value, GB_ANY_FUNCTION) == NULL ||
      has_tags (term->value))
    return;
  for (const GbColumn *stack = table->columns; stack < table->columns + table->n_columns; stack++)
    if (stack->type == GB_TYPE_TREE && stack->build_tree == NULL &&
        gb_table_find_frame_tags (table, stack) == term->column)
      term->column = stack;
}

/* A filter is about whole stacks, so a folded path says how it was folded, unless its wildcards do. */
static void
pin_frames (GbRowTerm *term, const GbFrameNames *names, const GbTable *table)
{
  const char *folds =
    term->column->folding != NULL && term->cell != GB_NULL ? term->column->folding->folds : NULL;

  term->column = gb_column_unfold (term->column);
  widen_frames (term, names,
                gb_folds_have (folds, GB_FOLD_UNNAMED_TEXT) ? GB_ANY_FUNCTIONS : GB_ANY_FUNCTION);
  prefer_plain_stack (term, table);
  if (folds == NULL ||
      (g_str_equal (folds, GB_FOLD_UNNAMED_TEXT) && strstr (term->value, GB_UNNAMED_FUNCTION) == NULL))
    return;

  g_autofree char *path = term->value;

  term->value = gb_folds_prepend_head (folds, path);
}

/* Whether another term names a module without symbols, in which case @term adds nothing to it. */
static gboolean
awaits_symbols (const GbRowTerm *term, const GArray *terms, const GbFrameNames *names)
{
  for (guint i = 0; i < terms->len; i++)
    {
      const GbRowTerm *other = &g_array_index (terms, GbRowTerm, i);

      if (gb_column_is_module_of (other->column, term->column) &&
          gb_frame_names_find (names->unnamed, other->value, strlen (other->value)) != NULL)
        return TRUE;
    }
  return FALSE;
}

void
gb_row_terms_pin (GArray *terms, GbTrace *trace, const GbTable *table)
{
  for (guint i = terms->len; i-- > 0;)
    {
      GbRowTerm *term = &g_array_index (terms, GbRowTerm, i);
      const GbSymbolUse use = gb_column_get_symbol_use (term->column);
      g_autoptr (GbFrameNames) names = use != GB_SYMBOL_USE_NONE ? gb_frame_names_get (trace, NULL) : NULL;

      if (names == NULL)
        number_twin (term, trace);
      else if (use == GB_SYMBOL_USE_FRAMES)
        pin_frames (term, names, table);
      else if (awaits_symbols (term, terms, names))
        g_array_remove_index (terms, i);
    }
}

void
gb_row_terms_append (GString *out, const GArray *terms)
{
  for (guint i = 0; i < terms->len; i++)
    {
      const GbRowTerm *term = &g_array_index (terms, GbRowTerm, i);

      gb_query_append_term (g_string_append (out, i > 0 ? " AND " : ""), term->column->name, term->comparison,
                            term->value);
    }
}
