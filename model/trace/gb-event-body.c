#include "model/trace/gb-event-body.h"

#include <string.h>

/* A body is this, then the two ids if it has them, the SID and the payload. */
typedef struct
{
  guint16 payload_size;
  guint8 sid_size;
  guint8 has_ids;
} Head;

void
gb_event_body_append (const GbEventBody *body, GByteArray *page)
{
  Head head = { MIN (body->payload_size, G_MAXUINT16), MIN (body->sid_size, G_MAXUINT8),
                !gb_guid_is_zero (&body->activity_id) || !gb_guid_is_zero (&body->related_activity_id) };

  g_byte_array_append (page, (gconstpointer) &head, sizeof head);
  if (head.has_ids)
    {
      g_byte_array_append (page, body->activity_id.bytes, sizeof (GbGuid));
      g_byte_array_append (page, body->related_activity_id.bytes, sizeof (GbGuid));
    }
  g_byte_array_append (page, body->sid, head.sid_size);
  g_byte_array_append (page, body->payload, head.payload_size);
}

gboolean
gb_body_reader_read (GbBodyReader *reader, gint64 place, GbEventBody *body, GError **error)
{
  gsize offset = (guint64) place % GB_PAGE_BYTES;
  gsize size;
  Head head;

  if (reader->page == NULL || reader->number != place / GB_PAGE_BYTES)
    {
      gb_body_reader_clear (reader);
      reader->number = place / GB_PAGE_BYTES;
      if ((reader->page = gb_store_read_page (reader->store, reader->number, error)) == NULL)
        return FALSE;
    }

  const guint8 *data = g_bytes_get_data (reader->page, &size);

  if (offset + sizeof head > size)
    return gb_store_fail (reader->store, error);
  memcpy (&head, data + offset, sizeof head);
  offset += sizeof head;

  gsize ids_size = head.has_ids ? 2 * sizeof (GbGuid) : 0;

  if (offset + ids_size + head.sid_size + head.payload_size > size)
    return gb_store_fail (reader->store, error);
  *body = (GbEventBody){ .sid = data + offset + ids_size,
                         head.sid_size,
                         data + offset + ids_size + head.sid_size,
                         head.payload_size };
  if (head.has_ids)
    {
      memcpy (&body->activity_id, data + offset, sizeof (GbGuid));
      memcpy (&body->related_activity_id, data + offset + sizeof (GbGuid), sizeof (GbGuid));
    }
  return TRUE;
}

void
gb_body_reader_clear (GbBodyReader *reader)
{
  g_clear_pointer (&reader->page, g_bytes_unref);
}
