#include "model/tables/gb-resource-columns.h"

#include "model/base/gb-id-map.h"

const GbColumn gb_row_thread = { .stored = "thread" };
const GbColumn gb_row_status = { .stored = "status" };

void
gb_compute_finished_end (GbBatch *batch, gint64 *cells)
{
  gb_batch_copy_if_recorded (batch, &gb_lifetime_end, &gb_row_status, cells);
}

void
gb_compute_finished_duration (GbBatch *batch, gint64 *cells)
{
  static const GbColumn duration = { .compute = gb_batch_compute_duration };

  gb_batch_copy_if_recorded (batch, &duration, &gb_row_status, cells);
}

static gint64
find_extension (GbStrings *strings, const char *path)
{
  const char *dot = strrchr (path, '.');

  if (dot == NULL || dot[1] == '\0' || strchr (dot, '\\') != NULL)
    return GB_NULL;

  g_autofree char *extension = g_ascii_strdown (dot, -1);

  return gb_strings_intern (strings, extension);
}

void
gb_compute_extension (GbBatch *batch, gint64 *cells)
{
  static const GbColumn path = { .stored = "path", .lookups = { GB_LOOKUP_PATH } };
  const gint64 *paths = gb_batch_get (batch, &path);
  GbStrings *strings = gb_trace_get_strings (batch->trace);
  g_auto (GbIdMap) firsts = { 0 }; /* path -> row + 1 */

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      guint32 *first = gb_id_map_slot (&firsts, paths[i]);

      if (*first != 0)
        cells[i] = cells[*first - 1];
      else
        cells[i] =
          paths[i] != GB_NULL ? find_extension (strings, gb_strings_get (strings, paths[i])) : GB_NULL;
      *first = i + 1;
    }
}
