#include "config.h"

#include "model/analysis/findings/gb-recorded-command.h"

#include "model/trace/gb-events.h"

#define FAMILY_SQL                                                                                           \
  "WITH RECURSIVE family (id, pid) AS (SELECT id, pid FROM process WHERE pid = %u UNION SELECT p.id, p.pid " \
  "FROM process p, family WHERE p.parent_pid = family.pid) SELECT id FROM family"

static void
add_id (sqlite3_stmt *row, gpointer ids)
{
  g_array_append_vals (ids, &(gint64){ gb_store_cell_number (row, 0) }, 1);
}

/* 0 if there is none. */
static guint
find_pid (const GbTrace *trace)
{
  const GArray *marks = gb_trace_get_events (trace)->marks;

  for (guint i = 0; i < marks->len; i++)
    {
      const char *text = g_array_index (marks, GbMark, i).text;

      if (g_str_has_prefix (text, GB_COMMAND_MARK) && strchr (text, '(') != NULL)
        return (guint) g_ascii_strtoull (strrchr (text, '(') + 1, NULL, 10);
    }
  return 0;
}

GHashTable *
gb_recorded_command_list_processes (GbTrace *trace, GError **error)
{
  const guint pid = find_pid (trace);
  g_autofree char *sql = g_strdup_printf (FAMILY_SQL, pid);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (gint64));

  if (pid > 0 && !(gb_store_select (gb_trace_get_store (trace), sql, add_id, cells, error) &&
                   gb_trace_look_up (trace, GB_LOOKUP_PROCESS, (gpointer) cells->data, cells->len, error)))
    return NULL;

  GHashTable *titles = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < cells->len; i++)
    if (g_array_index (cells, gint64, i) != GB_NULL)
      g_hash_table_add (
        titles, g_strdup (gb_strings_get (gb_trace_get_strings (trace), g_array_index (cells, gint64, i))));
  return titles;
}
