#include "model/session/gb-focus.h"

#include <glib/gi18n.h>

typedef struct
{
  GbFocus *focus;
  const GbPivot *pivot;
  GbRange range;
  const gint64 *threads; /* may be NULL */
  const gint64 *schemas; /* may be NULL */
  const gint64 *starts;
  const gint64 *ends;
  const gint64 *wait_starts; /* these three may be NULL */
  const gint64 *wait_ends;
  const gint64 *are_idle;
  guint32 n_rows;
  gboolean is_mixed;
  guint32 longest;
  gint64 best;
} Search;

static void
add_row (Search *search, guint32 row)
{
  GbFocus *focus = search->focus;

  gboolean is_first = search->n_rows++ == 0;

  focus->row = is_first ? row : GB_NULL;
  if (search->schemas != NULL)
    focus->schema = is_first || focus->schema == search->schemas[row] ? search->schemas[row] : GB_NULL;
  if (search->threads == NULL)
    return;
  search->is_mixed |= !is_first && focus->thread != search->threads[row];
  if (is_first || (focus->process != GB_NULL && focus->thread != search->threads[row]))
    {
      gint64 process =
        gb_trace_look_up_thread (search->pivot->slice->trace, GB_LOOKUP_THREAD_PROCESS, search->threads[row]);

      focus->process = is_first || focus->process == process ? process : GB_NULL;
    }
  focus->thread = search->threads[row];
  focus->extent = (GbRange){ MIN (focus->extent.start_ns, search->starts[row]),
                             MAX (focus->extent.end_ns, search->ends[row]) };
  if (search->wait_ends == NULL || search->wait_ends[row] == GB_NULL)
    return;

  gint64 rating = gb_range_overlap (search->range, search->wait_starts[row], search->wait_ends[row]);

  if (rating > 0 && (search->are_idle == NULL || search->are_idle[row] != TRUE))
    rating += 2 * GB_TIME_LIMIT;
  if (focus->n_waits++ == 0 || rating > search->best)
    {
      search->best = rating;
      search->longest = row;
    }
}

static void
add_line (const GbLine *line, gpointer user_data)
{
  Search *search = user_data;

  if (line->is_row)
    add_row (search, line->row);
  for (guint32 i = 0; !line->is_row && i < line->node->n_rows; i++)
    add_row (search, search->pivot->rows[line->node->first + i]);
}

static gint64
find_common_schema (const gint64 *schemas, const GbSlice *slice)
{
  gint64 common = schemas != NULL && slice->n_kept > 0 ? schemas[gb_slice_get_kept (slice, 0)] : GB_NULL;

  for (guint32 i = 1; common != GB_NULL && i < slice->n_kept; i++)
    if (schemas[gb_slice_get_kept (slice, i)] != common)
      common = GB_NULL;
  return common;
}

gboolean
gb_focus_find (GbFocus *focus, const GbOutline *outline, const GbSelection *selection, guint64 picked,
               GbRange range, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = outline->pivot->slice;
  const GbThreadRoles *roles = &slice->table->threads;
  Search search = { focus, outline->pivot, range };
  const GbColumn *const columns[] = { roles->thread,     slice->table->start, slice->table->end,
                                      roles->wait.start, roles->wait.end,     roles->is_idle_wait };
  const gint64 **const cells[] = { &search.threads,     &search.starts,    &search.ends,
                                   &search.wait_starts, &search.wait_ends, &search.are_idle };
  guint32 row;

  *focus = GB_NO_FOCUS;
  if (slice->table->fields != NULL && slice->table->fields->schema != NULL &&
      (search.schemas = gb_slice_load (slice, slice->table->fields->schema, cancellable, error)) == NULL)
    return FALSE;
  focus->schema = find_common_schema (search.schemas, slice);
  if (picked == 0 && selection->paths.size == 0 && !selection->inverted)
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (columns[i] != NULL && (*cells[i] = gb_slice_load (slice, columns[i], cancellable, error)) == NULL)
      return FALSE;
  focus->extent = (GbRange){ GB_TIME_LIMIT, -GB_TIME_LIMIT };
  if (picked != 0 && gb_slice_find_row (slice, picked - 1, &row))
    add_row (&search, row);
  else
    gb_selection_foreach_outermost (selection, outline, add_line, &search);
  /* Idle stands for no thread and no process. */
  if (gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_IS_IDLE, focus->thread) != FALSE)
    focus->process = GB_NULL;
  if (focus->n_waits > 0)
    focus->thread = search.threads[search.longest];
  else if (search.is_mixed ||
           gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_IS_IDLE, focus->thread) != FALSE)
    focus->thread = GB_NULL;
  if (focus->n_waits == 0)
    return TRUE;
  focus->wait = (GbRange){ search.wait_starts[search.longest], search.wait_ends[search.longest] };
  return (roles->is_path || gb_slice_read_cell (slice, roles->waker, search.longest, &focus->waker, error)) &&
         (focus->waker != GB_NULL ||
          gb_slice_read_cell (slice, roles->evidence, search.longest, &focus->evidence, error));
}

char *
gb_focus_describe (const GbFocus *focus, GbTrace *trace)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  const char *thread =
    gb_strings_get (strings, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, focus->thread));
  g_autofree char *length = gb_format_duration (gb_range_length (focus->wait));
  g_autofree char *waited = g_strdup_printf (
    focus->n_waits > 1 ? _ ("At its longest, %s waited %s") : _ ("%s waited %s"), thread, length);

  if (focus->n_waits == 0)
    return g_strdup (thread);
  if (focus->waker != GB_NULL)
    /* Translators: "app.exe waited 1 s", and another thread */
    return g_strdup_printf (
      _ ("%s, until %s readied it."), waited,
      gb_strings_get (strings, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, focus->waker)));
  return g_strdup_printf ("%s: %s.", waited,
                          focus->evidence != GB_NULL ? gb_strings_get (strings, focus->evidence)
                                                     : _ ("no thread readied it"));
}
