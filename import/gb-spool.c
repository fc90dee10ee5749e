#include "import/gb-spool.h"

#include <string.h>

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/store/gb-chunk.h"

#define BLOCK_ROWS ((guint64) GB_CHUNK_ROWS)
/* The block being filled and the one before it: most patches come within milliseconds of their row. */
#define WINDOW_ROWS (2 * BLOCK_ROWS)
#define MAX_PATCHES (1u << 20)

typedef struct
{
  guint64 row;
  guint32 field_offset;
  guint32 value;
} Patch;

struct GbSpool
{
  char *folder;
  GbFile *scratch;
  GError *error;
  gsize row_bytes;
  guint64 n_rows;
  guint64 n_written; /* whole blocks */
  guint64 n_read;
  guint8 *window;
  guint8 *block; /* one that was read back */
  GArray *patches;
};

GbSpool *
gb_spool_new (const char *folder, gsize row_bytes)
{
  GbSpool *spool = g_new0 (GbSpool, 1);

  spool->folder = g_strdup (folder);
  spool->row_bytes = row_bytes;
  spool->window = g_malloc (WINDOW_ROWS * row_bytes);
  spool->block = g_malloc0 (BLOCK_ROWS * row_bytes);
  spool->patches = g_array_new (FALSE, FALSE, sizeof (Patch));
  return spool;
}

void
gb_spool_free (GbSpool *spool)
{
  g_clear_pointer (&spool->scratch, gb_file_close);
  g_clear_error (&spool->error);
  g_array_unref (spool->patches);
  g_free (spool->block);
  g_free (spool->window);
  g_free (spool->folder);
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
  return spool->block + row % BLOCK_ROWS * spool->row_bytes;
}

static void
write_block (GbSpool *spool, guint64 first_row, const guint8 *rows)
{
  if (spool->scratch == NULL && spool->error == NULL)
    spool->scratch = gb_file_new_scratch (spool->folder, &spool->error);
  if (spool->error == NULL)
    gb_file_write (spool->scratch, first_row * spool->row_bytes, rows, BLOCK_ROWS * spool->row_bytes,
                   &spool->error);
}

static void
read_block (GbSpool *spool, guint64 first_row)
{
  if (spool->error == NULL)
    gb_file_read (spool->scratch, first_row * spool->row_bytes, spool->block, BLOCK_ROWS * spool->row_bytes,
                  &spool->error);
}

guint64
gb_spool_append (GbSpool *spool, const void *row)
{
  if (spool->n_rows - spool->n_written == WINDOW_ROWS)
    {
      write_block (spool, spool->n_written, in_window (spool, spool->n_written));
      spool->n_written += BLOCK_ROWS;
    }
  memcpy (in_window (spool, spool->n_rows), row, spool->row_bytes);
  return spool->n_rows++;
}

static int
compare_patches (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Patch *) a)->row, ((const Patch *) b)->row);
}

static void
apply_patches (GbSpool *spool)
{
  g_array_sort (spool->patches, compare_patches);

  const Patch *patches = (gconstpointer) spool->patches->data;

  for (guint i = 0; i < spool->patches->len;)
    {
      guint64 first_row = patches[i].row / BLOCK_ROWS * BLOCK_ROWS;

      read_block (spool, first_row);
      for (; i < spool->patches->len && patches[i].row < first_row + BLOCK_ROWS; i++)
        memcpy (in_block (spool, patches[i].row) + patches[i].field_offset, &patches[i].value,
                sizeof (guint32));
      write_block (spool, first_row, spool->block);
    }
  g_array_set_size (spool->patches, 0);
}

void
gb_spool_patch (GbSpool *spool, guint64 row, guint32 field_offset, guint32 value)
{
  Patch patch = { row, field_offset, value };

  if (row >= spool->n_written)
    {
      memcpy (in_window (spool, row) + field_offset, &value, sizeof value);
      return;
    }
  g_array_append_val (spool->patches, patch);
  if (spool->patches->len == MAX_PATCHES)
    apply_patches (spool);
}

const void *
gb_spool_next (GbSpool *spool)
{
  guint64 row = spool->n_read;

  if (row == 0)
    apply_patches (spool);
  if (row < spool->n_written && row % BLOCK_ROWS == 0)
    read_block (spool, row);
  if (row == spool->n_rows || spool->error != NULL)
    return NULL;
  spool->n_read++;
  return row < spool->n_written ? in_block (spool, row) : in_window (spool, row);
}

const void *
gb_spool_peek (const GbSpool *spool, guint distance)
{
  const guint64 last = spool->n_read - 1;
  const guint64 row = last + distance;

  if (spool->n_read == 0 || row >= spool->n_rows || row / BLOCK_ROWS != last / BLOCK_ROWS)
    return NULL;
  return row < spool->n_written ? in_block (spool, row) : in_window (spool, row);
}

gboolean
gb_spool_check (const GbSpool *spool, GError **error)
{
  if (spool->error != NULL)
    g_propagate_error (error, g_error_copy (spool->error));
  return spool->error == NULL;
}
