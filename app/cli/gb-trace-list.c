#include "app/cli/gb-trace-list.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "app/cli/gb-cli.h"
#include "import/archive/gb-file-kind.h"
#include "import/gb-formats.h"
#include "import/gb-inputs.h"
#include "model/base/gb-error.h"
#include "model/base/gb-memory-cache.h"
#include "model/base/gb-text.h"

#define HEAD_BYTES 512
/* Each import has threads of its own. */
#define MOST_USUAL_JOBS 8
/* What reading a trace takes: the least, and half its size, up to the most. */
#define LEAST_BYTES_PER_TRACE ((guint64) 32 << 20)
#define MOST_BYTES_PER_TRACE ((guint64) 384 << 20)
#define USUAL_PACKING 8

typedef struct
{
  const GArray *list;
  gboolean shows_progress;
  void (*visit) (guint index, gpointer data);
  gpointer data;
  GMutex lock; /* guards what follows */
  GCond has_room;
  guint64 used_bytes;
  guint n_done;
} Tour;

typedef struct
{
  guint index;
  guint64 bytes;
} Turn;

static gsize
read_head (const char *path, guint8 *head)
{
  g_autoptr (GbFile) file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? gb_file_open (path, NULL) : NULL;
  return file != NULL ? gb_file_read_head (file, head, HEAD_BYTES, NULL) : 0;
}

gboolean
gb_path_looks_like_trace (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *folded = g_ascii_strdown (name, -1);
  guint8 head[HEAD_BYTES] = { 0 };

  return gb_formats_is_trace (path, head, read_head (path, head)) ||
         (strstr (folded, ".etl.") != NULL && gb_path_is_packed (path));
}

gboolean
gb_path_is_packed (const char *path)
{
  guint8 head[HEAD_BYTES] = { 0 };

  return gb_file_kind_is_packed (gb_file_kind_of_head (head, read_head (path, head)));
}

static void
clear_listed (gpointer data)
{
  GbListedTrace *listed = data;

  g_free (listed->path);
  g_clear_error (&listed->error);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return gb_text_compare (*(char *const *) a, *(char *const *) b);
}

static gboolean
is_part_of_folder (const char *path)
{
  g_autoptr (GbFile) file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? gb_file_open (path, NULL) : NULL;

  return file != NULL && gb_file_is_part_of_folder (file);
}

/* Links to folders are not followed, as they may make a loop. */
static void
add_folder (GArray *list, const char *path)
{
  GError *error = NULL;
  g_autoptr (GDir) folder = g_dir_open (path, 0, &error);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  if (folder == NULL)
    g_array_append_vals (list, &(GbListedTrace){ g_strdup (path), error, TRUE }, 1);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (name[0] != '.' && !g_str_has_suffix (name, ".Symbols"))
      g_ptr_array_add (paths, g_build_filename (path, name, NULL));
  for (guint i = 0; i < paths->len; i++)
    if (is_part_of_folder (paths->pdata[i]))
      {
        g_array_append_vals (list, &(GbListedTrace){ g_strdup (path), NULL, TRUE }, 1);
        return;
      }
  g_ptr_array_sort (paths, compare_names);
  for (guint i = 0; i < paths->len; i++)
    {
      const char *file = paths->pdata[i];

      if (!g_file_test (file, G_FILE_TEST_IS_DIR))
        {
          gboolean is_guess = !gb_path_looks_like_trace (file);

          if (!is_guess || g_file_test (file, G_FILE_TEST_IS_REGULAR))
            g_array_append_vals (list,
                                 &(GbListedTrace){ g_strdup (file), NULL,
                                                   !is_guess || gb_path_holds_recording (file), is_guess },
                                 1);
        }
      else if (!g_file_test (file, G_FILE_TEST_IS_SYMLINK))
        add_folder (list, file);
    }
}

GArray *
gb_trace_list_new (char **operands, gboolean joins_folders)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GbListedTrace));

  g_array_set_clear_func (list, clear_listed);
  for (; *operands != NULL; operands++)
    if (!joins_folders && g_file_test (*operands, G_FILE_TEST_IS_DIR))
      add_folder (list, *operands);
    else
      g_array_append_vals (list, &(GbListedTrace){ g_strdup (*operands), NULL, TRUE }, 1);
  return list;
}

guint
gb_trace_list_count (const GArray *list)
{
  guint count = 0;

  for (guint i = 0; i < list->len; i++)
    count += g_array_index (list, GbListedTrace, i).is_counted;
  return count;
}

static guint64
estimate_memory (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || S_ISDIR (status.st_mode))
    return MOST_BYTES_PER_TRACE;
  return MIN (LEAST_BYTES_PER_TRACE +
                (guint64) status.st_size / 2 * (gb_path_is_packed (path) ? USUAL_PACKING : 1),
              MOST_BYTES_PER_TRACE);
}

static void
take_turn (gpointer data, gpointer user_data)
{
  g_autofree Turn *turn = data;
  Tour *tour = user_data;

  tour->visit (turn->index, tour->data);
  g_mutex_lock (&tour->lock);
  tour->used_bytes -= turn->bytes;
  tour->n_done += g_array_index (tour->list, GbListedTrace, turn->index).is_counted;
  if (tour->shows_progress)
    gb_cli_show_progress ("%s %u/%u", _ ("Reading traces…"), tour->n_done, gb_trace_list_count (tour->list));
  g_cond_signal (&tour->has_room);
  g_mutex_unlock (&tour->lock);
}

void
gb_trace_list_visit (const GArray *list, guint32 n_jobs, gboolean shows_progress,
                     void (*visit) (guint index, gpointer data), gpointer data)
{
  const guint64 budget_bytes = gb_memory_choose_budget (gb_platform_measure_memory () / 4);
  Tour tour = { list, shows_progress && list->len > 1 && gb_cli_shows_progress (), visit, data };
  GThreadPool *pool = g_thread_pool_new (
    take_turn, &tour, (int) (n_jobs > 0 ? n_jobs : MIN (gb_parallel_count_threads (), MOST_USUAL_JOBS)),
    FALSE, NULL);

  if (list->len > 1 || !shows_progress)
    gb_cli_hide_progress ();
  g_mutex_init (&tour.lock);
  g_cond_init (&tour.has_room);
  for (guint i = 0; i < list->len; i++)
    {
      const Turn turn = { i, estimate_memory (g_array_index (list, GbListedTrace, i).path) };

      g_mutex_lock (&tour.lock);
      while (tour.used_bytes > 0 && tour.used_bytes + turn.bytes > budget_bytes)
        g_cond_wait (&tour.has_room, &tour.lock);
      tour.used_bytes += turn.bytes;
      g_mutex_unlock (&tour.lock);
      g_thread_pool_push (pool, g_memdup2 (&turn, sizeof turn), NULL);
    }
  g_thread_pool_free (pool, FALSE, TRUE);
  g_cond_clear (&tour.has_room);
  g_mutex_clear (&tour.lock);
  if (tour.shows_progress)
    gb_cli_clear_progress ();
}

gboolean
gb_listed_trace_is_stray (const GbListedTrace *listed, const GError *error)
{
  return listed->is_guess && g_error_matches (error, GB_ERROR, GB_ERROR_NOT_A_TRACE);
}

gboolean
gb_listed_trace_skip (const GbListedTrace *listed, const GError *error)
{
  if (gb_listed_trace_is_stray (listed, error) && gb_path_is_packed (listed->path))
    gb_cli_complain (error->message);
  return gb_listed_trace_is_stray (listed, error);
}
