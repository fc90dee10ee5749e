#include "import/archive/gb-members.h"

#include <glib/gi18n.h>

#define BLOCK_BYTES ((gsize) 256 << 10)

typedef struct
{
  const GbFile *file;
  GConverter *inflater;
  guint8 *block;
  guint64 position; /* of the block's end */
  gsize n_filled;
  gsize n_used;
  gboolean is_between_streams;
} Gzip;

static gboolean
refill (Gzip *gzip, GError **error)
{
  if (gzip->n_used < gzip->n_filled)
    return TRUE;
  gzip->n_used = 0;
  gzip->n_filled = MIN (BLOCK_BYTES, gb_file_get_size (gzip->file) - gzip->position);
  gzip->position += gzip->n_filled;
  return gb_file_read (gzip->file, gzip->position - gzip->n_filled, gzip->block, gzip->n_filled, error);
}

/* Parallel compressors write one stream after another. */
static gssize
read_gzip (GbMember *member, guint8 *data, gsize size, GError **error)
{
  Gzip *gzip = member->state;
  gsize n_written = 0;

  while (n_written == 0)
    {
      g_autoptr (GError) failure = NULL;
      gsize n_read;

      if (!refill (gzip, error))
        return -1;
      if (gzip->is_between_streams && (gzip->n_filled == 0 || gzip->block[gzip->n_used] != 0x1f))
        return 0;
      if (gzip->is_between_streams)
        g_converter_reset (gzip->inflater);

      GConverterResult result =
        g_converter_convert (gzip->inflater, gzip->block + gzip->n_used, gzip->n_filled - gzip->n_used, data,
                             size, G_CONVERTER_NO_FLAGS, &n_read, &n_written, &failure);

      if (result == G_CONVERTER_ERROR)
        {
          gb_members_fail (gzip->file, G_IO_ERROR_INVALID_DATA,
                           gzip->n_filled == 0 ? _ ("it is cut off") : failure->message, error);
          return -1;
        }
      gzip->n_used += n_read;
      gzip->is_between_streams = result == G_CONVERTER_FINISHED;
    }
  return (gssize) n_written;
}

gboolean
gb_gzip_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);
  Gzip gzip = { archive, G_CONVERTER (inflater), block };

  return func (&(GbMember){ .read = read_gzip, .state = &gzip }, user_data, error);
}
