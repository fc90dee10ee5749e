#include "model/session/gb-focus.h"
#include "model/table/gb-origin-columns.h"

#include <glib/gi18n.h>

enum
{
  THREAD,
  START,
  END,
  WAIT_START,
  WAIT_END,
  IS_IDLE_WAIT,
  SCHEMA,
  FILE_INDEX,
  N_COLUMNS
};

typedef struct
{
  GbFocus *focus;
  const GbSlice *slice;
  GbRange range;
  guint32 n_rows;
  gboolean is_mixed;
  guint32 longest;
  gint64 longest_thread;
  gint64 best;
} Search;

static void
add_thread (Search *search, gint64 thread)
{
  GbFocus *focus = search->focus;
  const gboolean is_first = search->n_rows == 0;

  search->is_mixed |= !is_first && focus->thread != thread;
  if (is_first || (focus->process != GB_NULL && focus->thread != thread))
    {
      const gint64 process = gb_trace_look_up_thread (search->slice->trace, GB_LOOKUP_THREAD_PROCESS, thread);

      focus->process = is_first || focus->process == process ? process : GB_NULL;
    }
  focus->thread = thread;
}

static void
add_wait (Search *search, const GbBlock *block, guint32 index)
{
  const GbRange wait = { block->cells[WAIT_START][index], block->cells[WAIT_END][index] };
  gint64 rating = gb_range_overlap (search->range, wait.start_ns, wait.end_ns);

  if (gb_range_length (wait) > search->focus->longer_ns)
    {
      search->focus->longer_ns = gb_range_length (wait);
      search->focus->longer_in_range_ns = rating;
      search->focus->is_longer_idle = block->cells[IS_IDLE_WAIT][index] == TRUE;
    }

  if (rating > 0 && block->cells[IS_IDLE_WAIT][index] != TRUE)
    rating += 2 * GB_TIME_LIMIT;
  if (search->focus->n_waits++ > 0 && rating <= search->best)
    return;
  search->best = rating;
  search->longest = block->rows[index];
  search->longest_thread = block->cells[THREAD][index];
  search->focus->wait = wait;
}

static gboolean
add_block (const GbBlock *block, gpointer user_data)
{
  Search *search = user_data;
  GbFocus *focus = search->focus;

  for (guint32 i = 0; i < block->n_rows; i++, search->n_rows++)
    {
      focus->row = search->n_rows == 0 ? block->rows[i] : GB_NULL;
      focus->schema =
        search->n_rows == 0 || focus->schema == block->cells[SCHEMA][i] ? block->cells[SCHEMA][i] : GB_NULL;
      focus->file = search->n_rows == 0 || focus->file == block->cells[FILE_INDEX][i]
                      ? block->cells[FILE_INDEX][i]
                      : GB_NULL;
      if (search->slice->table->threads.thread == NULL)
        continue;
      add_thread (search, block->cells[THREAD][i]);
      focus->extent = (GbRange){ MIN (focus->extent.start_ns, block->cells[START][i]),
                                 MAX (focus->extent.end_ns, block->cells[END][i]) };
      if (block->cells[WAIT_END][i] != GB_NULL)
        add_wait (search, block, i);
    }
  return TRUE;
}

/* It stops at the first row that differs. */
static gboolean
find_common_schema (const GbBlock *block, gpointer user_data)
{
  Search *search = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    search->focus->schema =
      search->n_rows++ == 0 || search->focus->schema == block->cells[0][i] ? block->cells[0][i] : GB_NULL;
  return search->focus->schema != GB_NULL;
}

gboolean
gb_focus_find (GbFocus *focus, const GbOutline *outline, const GbSelection *selection, guint64 picked,
               GbRange range, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = outline->pivot->slice;
  const GbThreadRoles *roles = &slice->table->threads;
  const GbColumn *const columns[N_COLUMNS] = {
    roles->thread,
    slice->table->start,
    slice->table->end,
    roles->wait.start,
    roles->wait.end,
    roles->is_idle_wait,
    slice->table->fields != NULL ? slice->table->fields->schema : NULL,
    gb_trace_get_joined (slice->trace) != NULL ? &gb_column_file_index : NULL
  };
  const GbPass pass = { slice, .cancellable = cancellable };
  Search search = { focus, slice, range };
  guint32 row;

  *focus = GB_NO_FOCUS;
  if (columns[SCHEMA] != NULL &&
      !gb_pass_read (&pass, &columns[SCHEMA], 1, find_common_schema, &(Search){ focus }, error))
    return FALSE;
  if (picked == 0 && gb_selection_is_empty (selection))
    return TRUE;
  focus->extent = (GbRange){ GB_TIME_LIMIT, -GB_TIME_LIMIT };
  if (gb_pivot_find_row_by_path (outline->pivot, picked, &row)
        ? !gb_pass_read_listed (&pass, &row, 1, columns, N_COLUMNS, add_block, &search, error)
        : !gb_selection_read (selection, outline, columns, N_COLUMNS, add_block, &search, cancellable, error))
    return FALSE;
  if (focus->longer_ns <= gb_range_length (focus->wait))
    focus->longer_ns = 0;
  /* Idle stands for no thread and no process. */
  if (gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_IS_IDLE, focus->thread) != FALSE)
    focus->process = GB_NULL;
  if (focus->n_waits > 0)
    focus->thread = search.longest_thread;
  else if (search.is_mixed ||
           gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_IS_IDLE, focus->thread) != FALSE)
    focus->thread = GB_NULL;
  /* A frame is a time to explain, but no wait that something ended. */
  if (roles->waker == NULL && roles->evidence == NULL)
    focus->n_waits = 0;
  if (focus->n_waits == 0)
    return TRUE;
  if (!roles->is_path && !gb_slice_read_cell (slice, roles->waker, search.longest, &focus->waker, error))
    return FALSE;
  if (focus->waker != GB_NULL)
    return TRUE;
  if (!gb_slice_read_cell (slice, roles->likely_waker, search.longest, &focus->waker, error))
    return FALSE;
  focus->is_inferred = focus->waker != GB_NULL;
  return focus->is_inferred ||
         gb_slice_read_cell (slice, roles->evidence, search.longest, &focus->evidence, error);
}

static char *
describe_wait (const GbFocus *focus, GbTrace *trace)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  const char *thread =
    gb_strings_get (strings, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, focus->thread));
  g_autofree char *length = gb_format_duration (gb_range_length (focus->wait));
  g_autofree char *waited = g_strdup_printf (
    focus->n_waits > 1 && focus->longer_ns == 0 ? _ ("At its longest, %s waited %s") : _ ("%s waited %s"),
    thread, length);

  if (focus->n_waits == 0)
    return g_strdup (thread);
  if (focus->waker != GB_NULL)
    /* Translators: "app.exe waited 1 s", and another thread */
    return g_strdup_printf (
      focus->is_inferred ? _ ("%s, likely for %s (inferred from the schedule).")
                         : _ ("%s, until %s readied it."),
      waited,
      gb_strings_get (strings, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, focus->waker)));
  return g_strdup_printf ("%s: %s.", waited,
                          focus->evidence != GB_NULL ? gb_strings_get (strings, focus->evidence)
                                                     : _ ("no thread readied it"));
}

char *
gb_focus_describe (const GbFocus *focus, GbTrace *trace)
{
  GString *text = g_string_new (NULL);
  g_autofree char *wait = describe_wait (focus, trace);
  g_autofree char *longer = gb_format_duration (focus->longer_ns);
  g_autofree char *part = gb_format_duration (focus->longer_in_range_ns);

  g_string_append (text, wait);
  if (focus->n_waits > 0 && focus->longer_ns > 0 && focus->is_longer_idle)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("The longest wait, of %s, was only for work."),
                            longer);
  else if (focus->n_waits > 0 && focus->longer_ns > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            _ ("The longest wait, of %s, has only %s in this time."), longer, part);
  return g_string_free (text, FALSE);
}
