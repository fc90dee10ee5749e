#include "model/profile/gb-filter-check.h"

#include <glib/gi18n.h>

#include "model/query/gb-matcher.h"
#include "model/query/gb-term-advice.h"
#include "model/trace/gb-folded-tree.h"

/* A filter of selected rows may have thousands. */
#define MOST_WATCHED_TERMS 32
#define MOST_SENTENCES 4
#define MOST_DISTINCT_CELLS 200000

/* A term, and what the rows read so far hold for it. */
typedef struct
{
  const GbQuery *term;
  GbMatcher *matcher;
  gboolean excludes;    /* the filter hides what has its value */
  gboolean has_matched; /* some row has its value */
  GbIdMap cells;        /* the distinct ones, until then */
  gint64 least;
  gint64 most;
} Watch;

typedef struct
{
  const GbPlan *plan;
  GbTrace *trace;
  GbRange range;
  GbBatch batch;
  GbMatcher *matcher;
  GArray *watches;
  gboolean has_rows_in_view;
  gboolean keeps_some_in_view;
  gboolean keeps_some;
  GPtrArray *sentences;
} Check;

static void
clear_watch (gpointer data)
{
  Watch *watch = data;

  g_clear_pointer (&watch->matcher, gb_matcher_free);
  gb_id_map_clear (&watch->cells);
}

static void
add_watches (GArray *watches, const GbQuery *query, gboolean excludes)
{
  if (query->kind == GB_QUERY_TERM && query->column != NULL)
    g_array_append_vals (
      watches, &(Watch){ query, NULL, excludes != query->negated, .least = G_MAXINT64, .most = G_MININT64 },
      1);
  for (guint i = 0; query->operands != NULL && i < query->operands->len; i++)
    add_watches (watches, query->operands->pdata[i], excludes != (query->kind == GB_QUERY_NOT));
}

static GArray *
list_watches (const GbPlan *plan)
{
  GArray *watches = g_array_new (FALSE, FALSE, sizeof (Watch));

  g_array_set_clear_func (watches, clear_watch);
  if (plan->filter != NULL)
    add_watches (watches, plan->filter, !plan->preset->filter_keeps);
  return watches;
}

static void
watch_rows (Watch *watch, GbBatch *batch, const gint64 *present, guint8 *matches)
{
  const gint64 *cells = gb_batch_get (batch, watch->term->column);

  gb_matcher_test_batch (watch->matcher, batch, matches);
  for (guint32 i = 0; i < batch->n_rows && !watch->has_matched; i++)
    {
      if (present != NULL && !present[i])
        continue;
      watch->has_matched = matches[i] != watch->term->negated;
      if (cells[i] == GB_NULL)
        continue;
      watch->least = MIN (watch->least, cells[i]);
      watch->most = MAX (watch->most, cells[i]);
      if (!gb_type_is_numeric (watch->term->column->type) && watch->cells.size < MOST_DISTINCT_CELLS)
        *gb_id_map_slot (&watch->cells, cells[i]) = TRUE;
    }
}

/* Returns whether there is more to learn. */
static gboolean
read_chunk (Check *check, const GbChunk *chunk, guint8 *matches)
{
  const GbTable *table = check->plan->table;
  GbBatch *batch = &check->batch;
  gboolean has_unmatched = FALSE;

  gb_batch_move_to (batch, chunk);

  const gint64 *present = table->present != NULL ? gb_batch_get (batch, table->present) : NULL;

  if (!check->keeps_some_in_view)
    {
      const gint64 *starts = gb_batch_get (batch, table->start);
      const gint64 *ends = gb_batch_get (batch, table->end);
      const gboolean is_all_in_view =
        chunk->extent.start_ns >= check->range.start_ns && chunk->extent.end_ns <= check->range.end_ns;

      gb_matcher_test_batch (check->matcher, batch, matches);
      for (guint32 i = 0; i < batch->n_rows; i++)
        {
          const gboolean is_present = present == NULL || present[i];
          const gboolean is_kept = is_present && matches[i] == (check->plan->preset->filter_keeps != FALSE);
          const gboolean is_in_view = is_all_in_view || gb_range_touches (check->range, starts[i], ends[i]);

          check->has_rows_in_view |= is_present && is_in_view;
          check->keeps_some |= is_kept;
          check->keeps_some_in_view |= is_kept && is_in_view;
        }
    }
  for (guint i = 0; i < check->watches->len; i++)
    {
      Watch *watch = &g_array_index (check->watches, Watch, i);

      if (!watch->has_matched)
        watch_rows (watch, batch, present, matches);
      has_unmatched |= !watch->has_matched;
    }
  return has_unmatched || !check->keeps_some_in_view;
}

/* Those in view come first, as they usually settle it. */
static gboolean
read_chunks (Check *check, const GArray *chunks, GCancellable *cancellable)
{
  g_autofree guint8 *matches = g_malloc (GB_CHUNK_ROWS);

  for (int in_view = TRUE; in_view >= FALSE; in_view--)
    for (guint i = 0; i < chunks->len; i++)
      {
        const GbChunk *chunk = &g_array_index (chunks, GbChunk, i);

        if ((chunk->extent.end_ns >= check->range.start_ns &&
             chunk->extent.start_ns <= check->range.end_ns) != in_view)
          continue;

        const gboolean goes_on = read_chunk (check, chunk, matches);

        if (check->batch.error != NULL || g_cancellable_is_cancelled (cancellable))
          return FALSE;
        if (!goes_on)
          return TRUE;
      }
  return TRUE;
}

static char *
format_cell (const Check *check, GbType type, gint64 cell)
{
  GString *text = g_string_new (NULL);
  const GbFormat format = gb_format_new (type, NULL);

  gb_format_append (text, &format, gb_value_from_cell (cell), check->trace, GB_NOTATION_PLAIN);
  return g_string_free (g_string_append (text, format.unit_name), FALSE);
}

/* Of a stack, the names of its frames. */
static GPtrArray *
list_texts (const Check *check, const Watch *watch)
{
  const GbColumn *column = watch->term->column;
  const GbTree *tree = gb_forest_get_tree (check->batch.forest, column);
  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);
  g_auto (GbIdMap) nodes = { 0 };
  g_auto (GbIdMap) names = { 0 };
  gsize position = 0;

  for (const GbIdMapEntry *entry; (entry = gb_id_map_next (&watch->cells, &position)) != NULL;)
    {
      if (column->type != GB_TYPE_TREE)
        g_ptr_array_add (texts, format_cell (check, column->type, (gint64) entry->key));
      for (guint32 node = (guint32) entry->key;
           tree != NULL && node != GB_TREE_NONE && (*gb_id_map_slot (&nodes, node))++ == 0;
           node = tree->parents[node])
        if ((*gb_id_map_slot (&names, tree->names[node]))++ == 0)
          g_ptr_array_add (texts, format_cell (check, GB_TYPE_TEXT, tree->names[node]));
    }
  return texts;
}

/* Takes @sentence, which may be NULL. Returns whether there was one. */
static gboolean
say (const Check *check, char *sentence)
{
  if (sentence != NULL && check->sentences->len < MOST_SENTENCES &&
      !g_ptr_array_find_with_equal_func (check->sentences, sentence, g_str_equal, NULL))
    g_ptr_array_add (check->sentences, g_strdup (sentence));

  const gboolean is_said = sentence != NULL;

  g_free (sentence);
  return is_said;
}

static void
advise_on_values (const Check *check, const Watch *watch, gboolean may_guess)
{
  const GbColumn *column = watch->term->column;

  if (watch->least > watch->most && may_guess)
    say (check, g_strdup_printf (_ ("%s is empty in every row."), column->name));
  else if (!gb_type_is_numeric (column->type))
    {
      g_autoptr (GPtrArray) texts = list_texts (check, watch);

      say (check, gb_advise_on_text (watch->term, texts, may_guess));
    }
  else if (may_guess && (column->type == GB_TYPE_HEX || gb_type_is_share (column->type)))
    say (check, g_strdup_printf (_ ("No %s matches “%s”."), column->name, watch->term->value));
  else if (may_guess)
    {
      g_autofree char *least = format_cell (check, column->type, watch->least);
      g_autofree char *most = format_cell (check, column->type, watch->most);

      say (check, g_strdup_printf (_ ("No %s matches “%s”; its values run from %s to %s."), column->name,
                                   watch->term->value, least, most));
    }
}

static void
advise (const Check *check, const Watch *watch, gboolean is_empty)
{
  const GbQuery *term = watch->term;
  const GbSymbolUse use = gb_column_get_symbol_use (term->column);
  g_autoptr (GbFrameNames) names = use != GB_SYMBOL_USE_NONE ? gb_frame_names_get (check->trace, NULL) : NULL;
  g_autoptr (GPtrArray) modules = g_ptr_array_new ();

  /* Some of the module's code may still have no name, and match. */
  if (names != NULL && use == GB_SYMBOL_USE_FRAMES && (!watch->has_matched || term->value[0] != '[') &&
      say (check, gb_advise_on_renamed_frames (term->value, names)))
    return;
  if (watch->has_matched)
    return;
  if (names != NULL)
    gb_term_list_unnamed_modules (term, check->trace, names, NULL, modules);
  if (names == NULL || modules->len == 0 || names->named->len > 0)
    advise_on_values (check, watch, is_empty && !watch->excludes);
  /* Nearly every trace has some module without symbols, so mention it only if it is a likely cause. */
  if (names != NULL && modules->len > 0 && (is_empty || modules->len == 1 || names->named->len == 0))
    say (check, gb_advise_on_symbols (modules, names));
}

static void
advise_on_filter (Check *check, GCancellable *cancellable)
{
  g_autoptr (GbRows) rows =
    gb_rows_open (check->plan->table, check->trace, check->plan->preset->parameters, cancellable, NULL);
  g_autoptr (GbMatcher) matcher = gb_matcher_new (check->plan->filter, check->trace, check->range);
  g_autoptr (GArray) watches = check->watches = list_watches (check->plan);

  if (rows == NULL)
    return;
  check->matcher = matcher;
  g_array_set_size (watches, MIN (watches->len, MOST_WATCHED_TERMS));
  for (guint i = 0; i < watches->len; i++)
    {
      Watch *watch = &g_array_index (watches, Watch, i);

      watch->matcher = gb_matcher_new (watch->term, check->trace, check->range);
    }
  gb_batch_init (&check->batch, check->trace, check->plan->table, rows, check->range);
  if (read_chunks (check, rows->chunks, cancellable) && check->has_rows_in_view)
    {
      if (!check->keeps_some_in_view)
        say (check,
             g_strdup (check->keeps_some ? _ ("The filter leaves no rows in this time, only outside it.")
                                         : _ ("The filter leaves no rows.")));
      for (guint i = 0; i < watches->len; i++)
        advise (check, &g_array_index (watches, Watch, i), !check->keeps_some);
    }
  gb_batch_clear (&check->batch);
}

static const char *
find_unnamed_focus (const char *focus, const GbFrameNames *names)
{
  const char *bang = focus != NULL ? strchr (focus, '!') : NULL;

  return bang != NULL && !g_str_equal (bang, GB_UNNAMED_FUNCTION)
           ? gb_frame_names_find (names->unnamed, focus, bang - focus)
           : NULL;
}

static void
advise_on_focus (const Check *check, const char *focus)
{
  g_autoptr (GbFrameNames) names = gb_frame_names_get (check->trace, NULL);
  g_autoptr (GPtrArray) modules = g_ptr_array_new ();
  const char *module = names != NULL && g_str_has_suffix (focus, GB_UNNAMED_FUNCTION)
                         ? gb_frame_names_find (names->named, focus, strcspn (focus, "!"))
                         : NULL;

  if (module != NULL)
    say (check, g_strdup_printf (_ ("%1$s has symbols, so “%1$s!?” is only its code that has no name. Ask "
                                    "for the callers or callees of “%1$s” for all of it."),
                                 module));
  if (names != NULL && (module = find_unnamed_focus (focus, names)) != NULL)
    {
      g_ptr_array_add (modules, (gpointer) module);
      say (check, gb_advise_on_symbols (modules, names));
    }
}

char *
gb_filter_explain (const GbPlan *plan, GbTrace *trace, GbRange range, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  const char *focus = gb_layout_get_walk (&plan->layout).focus;
  Check check = { plan, trace, range, .sentences = sentences };

  if (plan->filter != NULL)
    advise_on_filter (&check, cancellable);
  if (focus != NULL)
    advise_on_focus (&check, focus);
  say (&check, gb_folds_explain (plan->preset->folds, trace));
  return sentences->len > 0 ? g_strjoinv (" ", (char **) sentences->pdata) : NULL;
}

char **
gb_filter_list_unnamed_modules (const GbPlan *plan, GbTrace *trace, GbTrace *other, GError **error)
{
  g_autoptr (GbFrameNames) names = gb_frame_names_get (trace, error);
  g_autoptr (GbFrameNames) others = names != NULL && other != NULL ? gb_frame_names_get (other, error) : NULL;
  g_autoptr (GArray) watches = list_watches (plan);
  g_autoptr (GPtrArray) modules = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (names == NULL || (other != NULL && others == NULL))
    return NULL;

  const char *focus = find_unnamed_focus (gb_layout_get_walk (&plan->layout).focus, names);

  if (focus != NULL)
    g_ptr_array_add (modules, (gpointer) focus);
  for (guint i = 0; i < watches->len; i++)
    gb_term_list_unnamed_modules (g_array_index (watches, Watch, i).term, trace, names, others, modules);
  return g_strdupv ((char **) modules->pdata);
}
