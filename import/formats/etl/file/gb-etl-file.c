#include "import/formats/etl/file/gb-etl-file.h"

#include "import/archive/gb-file-kind.h"
#include "model/base/gb-error.h"
#include "model/base/gb-sort.h"

#include <glib/gi18n.h>

static gboolean
refuse (const GbEtlFile *etl, const char *reason, GError **error)
{
  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s is not an ETW trace: %s"),
               gb_file_get_name (etl->file), reason);
  return FALSE;
}

/* Takes ownership of @reason. */
static gboolean
refuse_size (const GbEtlFile *etl, char *reason, GError **error)
{
  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s is past a limit: %s"),
               gb_file_get_name (etl->file), reason);
  g_free (reason);
  return FALSE;
}

static GbEtlPlace *
get_place (const GbEtlFile *etl, guint index)
{
  return &g_array_index (etl->index.buffer_places, GbEtlPlace, index);
}

static gboolean
read_header (GbEtlFile *etl, guint64 offset, GbRecordStatus *status, GError **error)
{
  gsize size = MIN (gb_file_get_size (etl->file) - offset, GB_ETL_BUFFER_HEADER_BYTES + G_MAXUINT16);
  g_autofree guint8 *bytes = g_malloc0 (size + sizeof (guint32));

  if (!gb_file_read (etl->file, offset, bytes, size, error))
    return FALSE;
  *status = gb_etl_header_parse (&etl->header, bytes, size);
  /* One oversized field may be damage. Refuse the file only if the header and the buffer agree. */
  if (*status == GB_RECORD_WHOLE && etl->header.buffer_bytes > GB_ETL_MAX_BUFFER_BYTES &&
      etl->header.buffer_bytes == gb_etl_place_read_size (bytes))
    return refuse_size (etl,
                        g_strdup_printf (_ ("its buffers have %u bytes, and the most is %u"),
                                         etl->header.buffer_bytes, GB_ETL_MAX_BUFFER_BYTES),
                        error);
  return TRUE;
}

static gboolean
check_start (const GbEtlFile *etl, GbRecordStatus status, GCancellable *cancellable, GError **error)
{
  const char *other = gb_file_name_other_kind (etl->file);

  if (other == NULL && gb_etl_index_probe (etl->file, cancellable))
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  return refuse (etl,
                 other != NULL             ? other
                 : status == GB_RECORD_CUT ? _ ("it ends inside its header")
                                           : _ ("it has no trace header and no buffers"),
                 error);
}

static gboolean
check_limits (const GbEtlFile *etl, GError **error)
{
  guint64 expanded_bytes = 0;

  if (etl->header.n_cpus > GB_MAX_CPUS && etl->index.n_cpus > GB_MAX_CPUS)
    return refuse_size (
      etl, g_strdup_printf (_ ("it is from %u CPUs, and the most is %u"), etl->header.n_cpus, GB_MAX_CPUS),
      error);
  for (guint i = 0; i < etl->index.buffer_places->len; i++)
    expanded_bytes += get_place (etl, i)->record_bytes;
  if (expanded_bytes <= gb_file_get_expansion_limit (etl->file))
    return TRUE;

  g_autofree char *size = g_format_size (expanded_bytes);

  return refuse_size (etl, g_strdup_printf (_ ("its compressed buffers would expand to %s"), size), error);
}

/* A time that most buffers are near, whatever a few damaged ones say; 0 if there is none. */
static gint64
find_median_ticks (const GbEtlFile *etl)
{
  g_autofree guint64 *ticks = g_new (guint64, etl->index.buffer_places->len + 1);
  g_autofree guint32 *order = g_new0 (guint32, etl->index.buffer_places->len + 1);
  guint count = 0;

  for (guint i = 0; i < etl->index.buffer_places->len; i++)
    if (get_place (etl, i)->offset > 0 && get_place (etl, i)->pointer_size > 0 &&
        get_place (etl, i)->first_ticks > 0)
      ticks[count++] = get_place (etl, i)->first_ticks;
  gb_sort_by_key (ticks, order, count);
  return count > 0 ? (gint64) ticks[count / 2] : 0;
}

/* Takes from the buffers what the header lacks. Returns whether it lacked anything. */
static gboolean
mend_header (GbEtlFile *etl)
{
  GbEtlHeader *header = &etl->header;
  gint64 median_ticks = find_median_ticks (etl);
  gboolean lacks_zero = !etl->has_own_clock || (etl->index.buffer_places->len > 2 && median_ticks > 0 &&
                                                !gb_clock_accepts (&header->clock, median_ticks));
  gboolean lacks_machine = !etl->has_own_clock || header->n_cpus > GB_MAX_CPUS ||
                           (header->pointer_size != 4 && header->pointer_size != 8);
  gint64 zero_ticks = median_ticks;

  if (!etl->has_own_clock)
    gb_etl_header_guess (header, median_ticks);
  if (lacks_zero)
    gb_clock_set_zero (&header->clock, median_ticks);
  if (lacks_machine)
    header->n_cpus = header->pointer_size = 0;
  for (guint i = 0; i < etl->index.buffer_places->len; i++)
    {
      const GbEtlPlace *buffer_place = get_place (etl, i);

      if (lacks_zero && buffer_place->pointer_size > 0 &&
          gb_clock_accepts (&header->clock, buffer_place->first_ticks))
        zero_ticks = MIN (zero_ticks, buffer_place->first_ticks);
      if (lacks_machine)
        {
          header->n_cpus = MAX (header->n_cpus, (guint32) buffer_place->cpu + 1);
          header->pointer_size = MAX (header->pointer_size, buffer_place->pointer_size);
        }
    }
  if (lacks_zero)
    gb_etl_header_move_zero (header, zero_ticks);
  return lacks_zero || lacks_machine;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbEtlPlace *) a)->first_ticks, ((const GbEtlPlace *) b)->first_ticks);
}

static void
order_places (const GbEtlFile *etl)
{
  gint64 previous_ticks = etl->header.clock.zero_ticks;

  for (guint i = 0; i < etl->index.buffer_places->len; i++)
    {
      GbEtlPlace *buffer_place = get_place (etl, i);
      GbEtlHole flag = { GB_DEFECT_BUFFER_REPORTS_LOSS, buffer_place->offset, buffer_place->cpu, GB_NULL,
                         GB_NULL };

      if (!gb_clock_accepts (&etl->header.clock, buffer_place->first_ticks))
        buffer_place->first_ticks = previous_ticks;
      previous_ticks = buffer_place->first_ticks;
      if (buffer_place->reports_loss)
        g_array_append_val (etl->index.holes, flag);
    }
  g_array_sort (etl->index.buffer_places, compare_places); /* stable */
}

/* A few buffers that do not decode are damaged. If none decodes, the compression method is unknown. */
static gboolean
has_unknown_packing (const GbEtlFile *etl)
{
  guint n_unknown = 0;

  for (guint i = 0; i < etl->index.buffer_places->len; i++)
    if (get_place (etl, i)->packing == GB_PACKING_UNKNOWN)
      n_unknown++;
    else if (get_place (etl, i)->packing != GB_PACKING_PLAIN)
      return FALSE;
  return n_unknown > 0 && n_unknown >= etl->index.buffer_places->len / 2;
}

static void
count_defects (const GbEtlFile *etl, gboolean was_mended, GbDefectCounts *defect_counts)
{
  const GbEtlHeader *header = &etl->header;
  const struct
  {
    GbDefectKind kind;
    guint64 count;
  } found[] = {
    { GB_DEFECT_LOST_EVENTS, header->lost_events },
    { GB_DEFECT_LOST_BUFFERS, header->lost_buffers },
    { GB_DEFECT_NOT_CLOSED, etl->has_own_clock && !header->was_closed },
    { GB_DEFECT_REPEATED_BUFFERS, etl->index.n_repeated },
    { GB_DEFECT_BAD_CLOCK, header->is_rate_assumed },
    { GB_DEFECT_UNKNOWN_COMPRESSION, has_unknown_packing (etl) },
  };

  gb_defect_counts_add (defect_counts,
                        (GbDefect){ GB_DEFECT_BAD_HEADER, was_mended, 0, GB_NULL, GB_NULL, etl->number });
  for (gsize i = 0; i < G_N_ELEMENTS (found); i++)
    gb_defect_counts_add (
      defect_counts, (GbDefect){ found[i].kind, found[i].count, GB_NULL, GB_NULL, GB_NULL, etl->number });
}

GbEtlFile *
gb_etl_file_new (const GbFile *file, guint32 number, GbDefectCounts *defect_counts, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GbEtlFile) etl = g_new0 (GbEtlFile, 1);
  const GbEtlHeader *header = &etl->header;
  GbRecordStatus status;

  etl->file = file;
  etl->number = number;
  if (!read_header (etl, 0, &status, error) ||
      (status != GB_RECORD_WHOLE && !check_start (etl, status, cancellable, error)))
    return NULL;

  /* A ring counts the buffers that it overwrote too. */
  GbEtlHints hints = { header->buffer_bytes, header->was_closed && !header->is_ring ? header->n_buffers : 0 };

  if (!gb_etl_index_build (&etl->index, file, hints, cancellable, error))
    return NULL;
  /* Something may have been put in front of the trace. */
  if (status != GB_RECORD_WHOLE && etl->index.buffer_places->len > 0 &&
      !read_header (etl, get_place (etl, 0)->offset, &status, error))
    return NULL;
  if (!check_limits (etl, error))
    return NULL;
  etl->has_own_clock = status == GB_RECORD_WHOLE;
  count_defects (etl, mend_header (etl), defect_counts);
  order_places (etl);
  return g_steal_pointer (&etl);
}

void
gb_etl_file_free (GbEtlFile *etl)
{
  gb_etl_header_clear (&etl->header);
  gb_etl_index_clear (&etl->index);
  g_free (etl);
}
