#include "model/trace/gb-event-body.h"

#include <string.h>

/* A body is this, then the activity id and the related one, up to the last that it has, the SID and the
 * payload. */
typedef struct
{
  guint16 payload_size;
  guint8 sid_size;
  guint8 n_ids;
} Head;

static inline guint8 *
put (guint8 *to, const void *bytes, gsize size)
{
  if (size > 0)
    memcpy (to, bytes, size);
  return to + size;
}

void
gb_event_body_append (const GbEventBody *body, GByteArray *page)
{
  Head head = { MIN (body->payload_size, G_MAXUINT16), MIN (body->sid_size, G_MAXUINT8),
                gb_guid_is_zero (&body->related_activity_id) ? !gb_guid_is_zero (&body->activity_id) : 2 };

  const guint start = page->len;
  guint8 *to = g_byte_array_set_size (page, start + sizeof head + head.n_ids * sizeof (GbGuid) +
                                              head.sid_size + head.payload_size)
                 ->data +
               start;

  to = put (to, &head, sizeof head);
  to = put (to, &body->activity_id, head.n_ids > 0 ? sizeof (GbGuid) : 0);
  to = put (to, &body->related_activity_id, head.n_ids > 1 ? sizeof (GbGuid) : 0);
  to = put (to, body->sid, head.sid_size);
  put (to, body->payload, head.payload_size);
}

gboolean
gb_body_reader_read (GbBodyReader *reader, gint64 place, GbEventBody *body, GError **error)
{
  gsize offset = (guint64) place % GB_PAGE_BYTES;
  Head head;

  if (reader->page == NULL || reader->number != place / GB_PAGE_BYTES)
    {
      gb_body_reader_clear (reader);
      reader->number = place / GB_PAGE_BYTES;
      if ((reader->page = gb_store_read_page (reader->store, reader->number, error)) == NULL)
        return FALSE;
      reader->data = g_bytes_get_data (reader->page, &reader->size);
    }

  const guint8 *data = reader->data;
  const gsize size = reader->size;

  if (offset + sizeof head > size)
    return gb_store_fail (reader->store, error);
  memcpy (&head, data + offset, sizeof head);
  offset += sizeof head;

  gsize ids_size = head.n_ids * sizeof (GbGuid);

  if (offset + ids_size + head.sid_size + head.payload_size > size)
    return gb_store_fail (reader->store, error);
  *body = (GbEventBody){ .sid = data + offset + ids_size,
                         head.sid_size,
                         data + offset + ids_size + head.sid_size,
                         head.payload_size };
  if (head.n_ids > 0)
    memcpy (&body->activity_id, data + offset, sizeof (GbGuid));
  if (head.n_ids > 1)
    memcpy (&body->related_activity_id, data + offset + sizeof (GbGuid), sizeof (GbGuid));
  return TRUE;
}

void
gb_body_reader_clear (GbBodyReader *reader)
{
  g_clear_pointer (&reader->page, g_bytes_unref);
}
