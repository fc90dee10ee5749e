#include "model/analysis/compare/gb-compare-names.h"

#include "model/analysis/compare/gb-compare-columns.h"
#include "model/trace/gb-frames.h"

/* A cell text, and so never translated. */
#define UNNAMED_THREADS "(unnamed)"

/* Counts up to the first id with no text, as every process and thread has one. */
static guint32
count_ids (GbTrace *trace, GbLookup lookup)
{
  guint32 count = 0;

  while (gb_trace_look_up_thread (trace, lookup, count) != GB_NULL)
    count++;
  return count;
}

static const char *
get_text (GbTrace *trace, gint64 cell)
{
  return cell != GB_NULL ? gb_strings_get (gb_trace_get_strings (trace), cell) : "";
}

static void
name_title (GbCompareNames *names, GbTrace *trace, guint32 thread)
{
  gint64 title = gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, thread);
  const char *process =
    get_text (trace, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS_NAME, thread));
  const char *name = get_text (trace, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_NAME, thread));
  g_autofree char *plain = g_strconcat (process, *name != '\0' ? ": " : "", name, NULL);

  if (title != GB_NULL)
    *gb_id_map_slot (&names->plain, title) = 1 + gb_strings_intern (gb_trace_get_strings (trace), plain);
}

/* Names each thread by its own name, or else by the function that it started in. */
static gboolean
name_threads (GbCompareNames *names, GbTrace *trace, guint32 count, GError **error)
{
  gint64 unnamed = gb_strings_intern (gb_trace_get_strings (trace), UNNAMED_THREADS);

  names->threads = gb_trace_look_up_all (trace, GB_LOOKUP_THREAD_START_FRAME, count, error);
  if (names->threads == NULL || !gb_trace_look_up (trace, GB_LOOKUP_FRAME_NAME, names->threads, count, error))
    return FALSE;
  names->n_threads = count;
  for (guint32 i = 0; i < count; i++)
    {
      gint64 name = gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_NAME, i);

      if (*get_text (trace, name) != '\0')
        names->threads[i] = name;
      else if (names->threads[i] == GB_NULL ||
               g_str_equal (get_text (trace, names->threads[i]), GB_UNKNOWN_CODE "!" GB_UNKNOWN_CODE))
        names->threads[i] = unnamed;
    }
  return TRUE;
}

gboolean
gb_compare_names_load (GbCompareNames *names, GbTrace *trace, gboolean with_threads, GError **error)
{
  guint32 n_processes = count_ids (trace, GB_LOOKUP_PROCESS);
  guint32 n_threads = count_ids (trace, GB_LOOKUP_THREAD_TITLE);

  names->folds_case = !gb_trace_get_recorder (trace)->is_linux;
  for (guint32 i = 0; i < n_processes; i++)
    *gb_id_map_slot (&names->plain, gb_trace_look_up_thread (trace, GB_LOOKUP_PROCESS, i)) =
      1 + gb_trace_look_up_thread (trace, GB_LOOKUP_PROCESS_NAME, i);
  for (guint32 i = 0; i < n_threads; i++)
    name_title (names, trace, i);
  return !with_threads || name_threads (names, trace, n_threads, error);
}

void
gb_compare_names_clear (GbCompareNames *names)
{
  gb_id_map_clear (&names->plain);
  g_clear_pointer (&names->threads, g_free);
}

/* How many bytes at the start of @name are the name of a file. */
static gsize
measure_file_name (const GbColumn *column, const char *name, gboolean is_program)
{
  if (is_program || gb_column_uses_lookup (column, GB_LOOKUP_FRAME_MODULE) ||
      gb_column_uses_lookup (column, GB_LOOKUP_THREAD_PROCESS_NAME) ||
      gb_column_uses_lookup (column, GB_LOOKUP_PROCESS_NAME) ||
      gb_column_uses_lookup (column, GB_LOOKUP_OWNER_NAME) || gb_column_uses_lookup (column, GB_LOOKUP_PATH))
    return strlen (name);
  /* A frame, or the one that a thread started in. */
  return (column->type == GB_TYPE_TREE || column->type == GB_TYPE_ID) && strchr (name, '!') != NULL
           ? strcspn (name, "!")
           : 0;
}

void
gb_compare_names_get (const GbCompareNames *names, const GbPivot *pivot, const GbNode *node,
                      gboolean is_thread, GString *name, GString *match)
{
  const GbField *key = &pivot->layout.fields[node->level];
  GbTrace *trace = pivot->slice->trace;
  gint64 text = node->kind != GB_NODE_GROUP         ? node->name
                : key->column->type == GB_TYPE_TEXT ? node->key
                                                    : GB_NULL;
  guint32 plain = text != GB_NULL ? gb_id_map_get (&names->plain, text) : 0;

  g_string_truncate (name, 0);
  if (is_thread)
    g_string_append (name, node->key >= 0 && node->key < names->n_threads
                             ? get_text (trace, names->threads[node->key])
                             : "");
  else if (text != GB_NULL)
    g_string_append (name, get_text (trace, plain != 0 ? (gint64) plain - 1 : text));
  else
    gb_pivot_append_key (pivot, node, &key->cell_format, GB_NOTATION_PLAIN, name);

  gsize n_folded = names->folds_case ? measure_file_name (key->column, name->str, plain != 0) : 0;

  g_string_assign (match, name->str);
  for (gsize i = 0; i < n_folded; i++)
    match->str[i] = g_ascii_tolower (match->str[i]);
}
