/* As bytes, a kind is the words of pack(), then its metadata, then its traits. */
#include "import/events/gb-event-kind.h"

#include "import/core/gb-cursor.h"
#include "model/base/gb-hash.h"

typedef struct
{
  guint64 words[6];
} Packed;

static inline Packed
pack (const GbEventKind *kind)
{
  Packed packed = { {
    [2] = GUINT64_TO_LE (kind->keyword),
    GUINT64_TO_LE (kind->id | (guint64) kind->version << 16 | (guint64) kind->task << 32 |
                   (guint64) kind->style << 48),
    GUINT64_TO_LE (kind->channel | (guint64) kind->level << 8 | (guint64) kind->opcode << 16 |
                   (guint64) kind->pointer_size << 24),
    GUINT64_TO_LE (kind->metadata_size | (guint64) kind->traits_size << 32),
  } };

  memcpy (packed.words, &kind->provider, sizeof kind->provider);
  return packed;
}

guint
gb_event_kind_hash (gconstpointer kind)
{
  const GbEventKind *self = kind;
  const Packed packed = pack (self);
  const guint64 hash = XXH3_64bits (&packed, sizeof packed);

  return (guint) (self->metadata_size > 0 ? gb_hash (self->metadata, self->metadata_size, hash) : hash);
}

gboolean
gb_event_kind_equal (gconstpointer a, gconstpointer b)
{
  const GbEventKind *x = a;
  const GbEventKind *y = b;
  const Packed packed[] = { pack (x), pack (y) };

  return memcmp (&packed[0], &packed[1], sizeof (Packed)) == 0 &&
         (x->metadata_size == 0 || memcmp (x->metadata, y->metadata, x->metadata_size) == 0) &&
         (x->traits_size == 0 || memcmp (x->traits, y->traits, x->traits_size) == 0);
}

GbEventKind *
gb_event_kind_copy (const GbEventKind *kind)
{
  GbEventKind *copy = g_malloc (sizeof *copy + kind->metadata_size + kind->traits_size);
  guint8 *tail = (guint8 *) (copy + 1);

  *copy = *kind;
  copy->metadata = kind->metadata_size > 0 ? memcpy (tail, kind->metadata, kind->metadata_size) : NULL;
  copy->traits =
    kind->traits_size > 0 ? memcpy (tail + kind->metadata_size, kind->traits, kind->traits_size) : NULL;
  return copy;
}

GBytes *
gb_event_kind_to_bytes (const GbEventKind *kind)
{
  const Packed packed = pack (kind);
  GByteArray *bytes = g_byte_array_new ();

  g_byte_array_append (bytes, (const guint8 *) &packed, sizeof packed);
  g_byte_array_append (bytes, kind->metadata, kind->metadata_size);
  g_byte_array_append (bytes, kind->traits, kind->traits_size);
  return g_byte_array_free_to_bytes (bytes);
}

gboolean
gb_event_kind_from_bytes (const guint8 *data, gsize size, GbEventKind *kind)
{
  GbCursor tail = { data, size };

  if (gb_cursor_take (&tail, sizeof (Packed)) == NULL || gb_read_u16 (data + 30) > GB_EVENT_STRING)
    return FALSE;
  *kind = (GbEventKind){
    .keyword = gb_read_u64 (data + 16),
    .id = gb_read_u16 (data + 24),
    .version = gb_read_u16 (data + 26),
    .task = gb_read_u16 (data + 28),
    .style = gb_read_u16 (data + 30),
    .channel = data[32],
    .level = data[33],
    .opcode = data[34],
    .pointer_size = data[35],
    .metadata_size = gb_read_u32 (data + 40),
    .traits_size = gb_read_u32 (data + 44),
  };
  memcpy (&kind->provider, data, sizeof kind->provider);
  kind->metadata = kind->metadata_size > 0 ? gb_cursor_take (&tail, kind->metadata_size) : NULL;
  kind->traits = kind->traits_size > 0 ? gb_cursor_take (&tail, kind->traits_size) : NULL;
  return !tail.overrun && tail.size == 0 && (kind->pointer_size == 4 || kind->pointer_size == 8);
}
