/* Finds which files are of one computer. Without a name or other evidence, they are not. */
#include "import/join/gb-join-private.h"

#include "model/base/gb-text.h"

/* Systems give their own processes the same low ids on every machine. */
#define LAST_WINDOWS_SYSTEM_PID 4
#define LAST_LINUX_SYSTEM_PID 300
/* An id may have been reused between two files. */
#define AGREEMENTS_PER_CONFLICT 10
/* Windows and Linux cut the names of processes to this length, or one more. */
#define SHORT_NAME_LENGTH 14

typedef struct
{
  const GbJoin *join;
  GbJoinPart *part;
} Loading;

static void
load_process (sqlite3_stmt *row, gpointer user_data)
{
  const Loading *loading = user_data;
  const GbProcessRow process = { gb_store_cell_number (row, 0),
                                 gb_store_cell_number (row, 1),
                                 gb_store_cell_number (row, 2),
                                 gb_join_keep (loading->join, gb_store_cell_text (row, 3)),
                                 gb_join_keep (loading->join, gb_store_cell_text (row, 4)),
                                 { gb_store_cell_number (row, 5), gb_store_cell_number (row, 6) },
                                 sqlite3_column_int64 (row, 7) };

  g_array_append_val (loading->part->processes, process);
}

gboolean
gb_process_names_agree (const char *a, const char *b)
{
  if (gb_text_is_empty (a) || gb_text_is_empty (b))
    return TRUE;

  const gsize length = MIN (strlen (a), strlen (b));

  return g_ascii_strncasecmp (a, b, length + (length < SHORT_NAME_LENGTH)) == 0;
}

static const char *
get_name (const GbJoinPart *part)
{
  const char *name = part->file->computer != NULL ? part->file->computer : part->info->computer;

  return gb_text_is_empty (name) ? NULL : name;
}

/* One file may have "PC", and another "pc.example.com". */
static gboolean
computer_names_agree (const char *a, const char *b)
{
  const gsize length = MIN (strlen (a), strlen (b));

  return g_ascii_strncasecmp (a, b, length) == 0 &&
         (a[length] == b[length] || (a[length] + b[length] == '.' && memchr (a, '.', length) == NULL));
}

static gboolean
is_telling (const GbJoinPart *part, const GbProcessRow *process)
{
  return !gb_text_is_empty (process->name) &&
         process->pid > (part->info->recorder->is_linux ? LAST_LINUX_SYSTEM_PID : LAST_WINDOWS_SYSTEM_PID);
}

static gboolean
differ (guint32 a, guint32 b)
{
  return a != 0 && b != 0 && a != b;
}

static gboolean
share_processes (const GbJoinPart *a, const GbJoinPart *b)
{
  const GbProcessRow *own = (gconstpointer) a->processes->data;
  g_auto (GbIdMap) by_pid = { 0 };
  guint counts[2] = { 0 }; /* of those that disagree, and that agree */

  for (guint i = 0; i < a->processes->len; i++)
    if (is_telling (a, &own[i]))
      *gb_id_map_slot (&by_pid, own[i].pid) = i + 1;
  for (guint i = 0; i < b->processes->len; i++)
    {
      const GbProcessRow *other = &g_array_index (b->processes, GbProcessRow, i);
      const guint32 twin = is_telling (b, other) ? gb_id_map_get (&by_pid, other->pid) : 0;

      if (twin != 0)
        counts[gb_process_names_agree (own[twin - 1].name, other->name)]++;
    }
  return counts[TRUE] > counts[FALSE] * AGREEMENTS_PER_CONFLICT &&
         !differ (a->info->os_build, b->info->os_build) &&
         !(gb_join_part_sees_all_cpus (a) && gb_join_part_sees_all_cpus (b) &&
           differ (a->info->n_cpus, b->info->n_cpus));
}

static gboolean
is_copy (const GbJoinPart *a, const GbJoinPart *b)
{
  return g_str_equal (a->format, b->format) && a->info->n_events == b->info->n_events &&
         a->info->start_unix_ns == b->info->start_unix_ns && gb_range_equal (a->info->full, b->info->full) &&
         a->info->uptime_ns == b->info->uptime_ns && a->digest == b->digest &&
         g_strcmp0 (get_name (a), get_name (b)) == 0 && a->file->shift_ns == b->file->shift_ns &&
         g_strcmp0 (a->file->follows, b->file->follows) == 0;
}

static const GbJoinPart *
find_sibling (const GbJoin *join, const GbJoinPart *part)
{
  for (const GbJoinPart *other = join->parts; other < join->parts + join->n_parts; other++)
    if (other->computer != G_MAXUINT &&
        (get_name (part) != NULL ? computer_names_agree (get_name (part), get_name (other))
                                 : is_copy (part, other) || share_processes (other, part) ||
                                     gb_join_parts_share_events (join, other, part)))
      return other;
  return NULL;
}

static void
assign_computer (GbJoin *join, GbJoinPart *part)
{
  const GbJoinPart *sibling = find_sibling (join, part);
  g_autofree char *stand_in = g_strconcat ("Computer of ", part->file->name, NULL);
  const GbJoinComputer computer = { get_name (part) != NULL ? get_name (part) : gb_join_keep (join, stand_in),
                                    get_name (part) != NULL };

  part->computer =
    sibling != NULL ? sibling->computer : g_array_append_val (join->computers, computer)->len - 1;
  for (const GbJoinPart *other = join->parts; other < part; other++)
    part->is_copy |= is_copy (part, other);
}

static void
add_to_digest (sqlite3_stmt *row, gpointer digest)
{
  *(guint64 *) digest += (guint64) sqlite3_column_int64 (row, 0);
}

gboolean
gb_join_find_computers (GbJoin *join, GError **error)
{
  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      part->computer = G_MAXUINT;
      if (!gb_store_select (part->store, "SELECT checksum FROM chunk_data", add_to_digest, &part->digest,
                            error) ||
          !gb_store_select (
            part->store,
            "SELECT pid, parent_pid, session_id, name, command_line, start_ns, end_ns, samples "
            "FROM process ORDER BY id",
            load_process, &(Loading){ join, part }, error))
        return FALSE;
    }
  /* The named ones come first, so that the others can be compared with them all. */
  for (int is_named = TRUE; is_named >= FALSE; is_named--)
    for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
      if ((get_name (part) != NULL) == is_named)
        assign_computer (join, part);
  return TRUE;
}
