#include "import/core/gb-spool.h"

#include <string.h>

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/store/gb-cache.h"
#include "model/store/gb-chunk.h"

#define BLOCK_ROWS ((guint64) GB_CHUNK_ROWS)
/* Three blocks stay in memory: the one being filled, the previous one (most patches come within milliseconds
 * of their row), and one that a worker is writing. */
#define WINDOW_ROWS (3 * BLOCK_ROWS)
/* Most spools get few rows or none, so a window starts small. */
#define FIRST_WINDOW_ROWS 256
#define PREFETCH_BYTES 512
#define MAX_PATCHES (1u << 20)
/* Each scratch file is closed once it has been read, so that the store can grow into its memory and its room.
 */
#define FILE_BYTES (32 << 20)

typedef struct
{
  guint64 row;
  guint32 field_offset;
  guint32 value;
} Patch;

struct GbSpool
{
  GCancellable *cancellable;
  GPtrArray *files; /* scratch files of file_rows each */
  guint64 file_rows;
  GError *error;
  gsize row_bytes;
  guint64 n_rows;
  guint64 n_written; /* whole blocks */
  guint64 n_read;
  guint8 *window;
  guint64 n_fitting; /* rows that the window has room for */
  guint8 *place;     /* of the next row to add or give */
  guint8 *blocks;    /* two that were read back; NULL while all rows fit in the window */
  GbSubtask *job;    /* owns the files and the error while it runs */
  guint64 job_row;
  GbSpoolFunc prepare;
  gpointer prepare_data;
  GArray *patches;
};

GbSpool *
gb_spool_new (GCancellable *cancellable, gsize row_bytes)
{
  GbSpool *spool = g_new0 (GbSpool, 1);

  spool->cancellable = cancellable;
  spool->row_bytes = row_bytes;
  spool->files = g_ptr_array_new ();
  spool->file_rows = MAX (FILE_BYTES / row_bytes / BLOCK_ROWS, 1) * BLOCK_ROWS;
  spool->patches = g_array_new (FALSE, FALSE, sizeof (Patch));
  return spool;
}

static void
close_file (const GbSpool *spool, guint index)
{
  if (spool->files->pdata[index] != NULL)
    gb_file_close (g_steal_pointer (&spool->files->pdata[index]));
}

void
gb_spool_free (GbSpool *spool)
{
  gb_subtask_finish (&spool->job);
  for (guint i = 0; i < spool->files->len; i++)
    close_file (spool, i);
  g_ptr_array_unref (spool->files);
  g_clear_error (&spool->error);
  g_array_unref (spool->patches);
  g_free (spool->blocks);
  g_free (spool->window);
  g_free (spool);
}

static guint8 *
in_window (const GbSpool *spool, guint64 row)
{
  return spool->window + row % WINDOW_ROWS * spool->row_bytes;
}

static guint8 *
in_block (const GbSpool *spool, guint64 row)
{
  return spool->blocks + row % (2 * BLOCK_ROWS) * spool->row_bytes;
}

static void
write_block (GbSpool *spool, guint64 first_row, const guint8 *rows)
{
  const guint index = first_row / spool->file_rows;

  if (index == spool->files->len && spool->error == NULL)
    {
      g_autofree char *folder = gb_cache_get_scratch_folder ();

      g_ptr_array_add (spool->files, gb_file_new_scratch (folder, &spool->error));
    }
  if (spool->error == NULL)
    gb_file_write (spool->files->pdata[index], first_row % spool->file_rows * spool->row_bytes, rows,
                   BLOCK_ROWS * spool->row_bytes, &spool->error);
}

static void
read_block (GbSpool *spool, guint64 first_row)
{
  if (spool->error == NULL)
    gb_file_read (spool->files->pdata[first_row / spool->file_rows],
                  first_row % spool->file_rows * spool->row_bytes, in_block (spool, first_row),
                  BLOCK_ROWS * spool->row_bytes, &spool->error);
}

static void
write_oldest_block (gpointer data)
{
  GbSpool *spool = data;

  write_block (spool, spool->job_row, in_window (spool, spool->job_row));
}

static void
begin_block (GbSpool *spool)
{
  gb_subtask_finish (&spool->job);
  spool->place = in_window (spool, spool->n_rows);
  if (spool->n_rows - spool->n_written < 2 * BLOCK_ROWS)
    return;
  if (spool->blocks == NULL)
    spool->blocks = g_malloc0 (2 * BLOCK_ROWS * spool->row_bytes);
  spool->job_row = spool->n_written;
  spool->n_written += BLOCK_ROWS;
  spool->job = gb_subtask_start (write_oldest_block, spool);
}

/* It has its full size before a worker first reads it. */
static void
grow_window (GbSpool *spool)
{
  spool->n_fitting = MAX (spool->n_fitting * 16, FIRST_WINDOW_ROWS);
  if (spool->n_fitting >= BLOCK_ROWS)
    spool->n_fitting = WINDOW_ROWS;
  spool->window = g_realloc_n (spool->window, spool->n_fitting, spool->row_bytes);
  spool->place = in_window (spool, spool->n_rows);
}

void *
gb_spool_add (GbSpool *spool, guint64 *number)
{
  if (G_UNLIKELY (spool->n_rows == spool->n_fitting) && spool->n_fitting < WINDOW_ROWS)
    grow_window (spool);
  if (G_UNLIKELY (spool->n_rows % BLOCK_ROWS == 0))
    begin_block (spool);
  __builtin_prefetch (spool->place + PREFETCH_BYTES, 1);
  *number = spool->n_rows++;
  spool->place += spool->row_bytes;
  return spool->place - spool->row_bytes;
}

guint64
gb_spool_append (GbSpool *spool, const void *row)
{
  guint64 number;

  memcpy (gb_spool_add (spool, &number), row, spool->row_bytes);
  return number;
}

static int
compare_patches (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Patch *) a)->row, ((const Patch *) b)->row);
}

static void
apply_patches (GbSpool *spool)
{
  gb_subtask_finish (&spool->job);
  g_array_sort (spool->patches, compare_patches);

  const Patch *patches = (gconstpointer) spool->patches->data;

  for (guint i = 0; i < spool->patches->len;)
    {
      guint64 first_row = patches[i].row / BLOCK_ROWS * BLOCK_ROWS;

      read_block (spool, first_row);
      for (; i < spool->patches->len && patches[i].row < first_row + BLOCK_ROWS; i++)
        memcpy (in_block (spool, patches[i].row) + patches[i].field_offset, &patches[i].value,
                sizeof (guint32));
      write_block (spool, first_row, in_block (spool, first_row));
    }
  g_array_set_size (spool->patches, 0);
}

G_GNUC_NO_INLINE static void
patch_later (GbSpool *spool, Patch patch)
{
  g_array_append_val (spool->patches, patch);
  if (spool->patches->len == MAX_PATCHES)
    apply_patches (spool);
}

void
gb_spool_patch (GbSpool *spool, guint64 row, guint32 field_offset, guint32 value)
{
  if (G_LIKELY (row >= spool->n_written))
    memcpy (in_window (spool, row) + field_offset, &value, sizeof value);
  else
    patch_later (spool, (Patch){ row, field_offset, value });
}

void
gb_spool_set_preparer (GbSpool *spool, GbSpoolFunc prepare, gpointer data)
{
  spool->prepare = prepare;
  spool->prepare_data = data;
}

static guint8 *
find_row (const GbSpool *spool, guint64 row)
{
  return row < spool->n_written ? in_block (spool, row) : in_window (spool, row);
}

static void
fetch_block (gpointer data)
{
  GbSpool *spool = data;
  const guint64 first = spool->job_row;
  const guint64 end = first + BLOCK_ROWS;

  if (first < spool->n_written)
    read_block (spool, first);
  if (spool->error == NULL && end <= spool->n_written &&
      (end == spool->n_written || end % spool->file_rows == 0))
    close_file (spool, first / spool->file_rows);
  if (spool->prepare != NULL && spool->error == NULL)
    spool->prepare (find_row (spool, first), MIN (spool->n_rows - first, BLOCK_ROWS), spool->row_bytes,
                    spool->prepare_data);
}

static gboolean
enter_block (GbSpool *spool)
{
  if (spool->n_read == 0)
    {
      apply_patches (spool);
      spool->job_row = 0;
      fetch_block (spool);
    }
  gb_subtask_finish (&spool->job);
  if (spool->error != NULL || g_cancellable_set_error_if_cancelled (spool->cancellable, &spool->error))
    return FALSE;

  spool->place = find_row (spool, spool->n_read);
  spool->job_row = spool->n_read + BLOCK_ROWS;
  if (spool->job_row < spool->n_rows)
    spool->job = gb_subtask_start (fetch_block, spool);
  return TRUE;
}

const void *
gb_spool_next (GbSpool *spool)
{
  if (spool->n_read == spool->n_rows || (spool->n_read % BLOCK_ROWS == 0 && !enter_block (spool)))
    return NULL;
  spool->n_read++;
  spool->place += spool->row_bytes;
  return spool->place - spool->row_bytes;
}

gboolean
gb_spool_check (GbSpool *spool, GError **error)
{
  gb_subtask_finish (&spool->job);
  if (spool->error != NULL)
    g_propagate_error (error, g_error_copy (spool->error));
  return spool->error == NULL;
}
