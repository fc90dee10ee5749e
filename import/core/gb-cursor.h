/* Reads little-endian fields from untrusted bytes. Past the end it yields 0 or "" and sets `overrun`. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const guint8 *data;
  gsize size;
  gboolean overrun;
} GbCursor;

static inline guint16
gb_read_u16 (const guint8 *at)
{
  guint16 value;
  memcpy (&value, at, sizeof value);
  return GUINT16_FROM_LE (value);
}

static inline guint32
gb_read_u32 (const guint8 *at)
{
  guint32 value;
  memcpy (&value, at, sizeof value);
  return GUINT32_FROM_LE (value);
}

static inline guint64
gb_read_u64 (const guint8 *at)
{
  guint64 value;
  memcpy (&value, at, sizeof value);
  return GUINT64_FROM_LE (value);
}

static inline guint64
gb_read_pointer (const guint8 *at, guint pointer_size)
{
  return pointer_size == 8 ? gb_read_u64 (at) : gb_read_u32 (at);
}

/* Steps over @size bytes and returns them, or NULL. */
static inline const guint8 *
gb_cursor_take (GbCursor *cursor, gsize size)
{
  const guint8 *at = cursor->data;

  if (G_UNLIKELY (size > cursor->size))
    {
      cursor->overrun = TRUE;
      cursor->size = 0;
      return NULL;
    }
  cursor->data += size;
  cursor->size -= size;
  return at;
}

static inline guint8
gb_cursor_u8 (GbCursor *cursor)
{
  const guint8 *at = gb_cursor_take (cursor, 1);
  return at != NULL ? *at : 0;
}

static inline guint16
gb_cursor_u16 (GbCursor *cursor)
{
  const guint8 *at = gb_cursor_take (cursor, 2);
  return at != NULL ? gb_read_u16 (at) : 0;
}

static inline guint32
gb_cursor_u32 (GbCursor *cursor)
{
  const guint8 *at = gb_cursor_take (cursor, 4);
  return at != NULL ? gb_read_u32 (at) : 0;
}

static inline guint64
gb_cursor_u64 (GbCursor *cursor)
{
  const guint8 *at = gb_cursor_take (cursor, 8);
  return at != NULL ? gb_read_u64 (at) : 0;
}

static inline guint64
gb_cursor_pointer (GbCursor *cursor, guint pointer_size)
{
  return pointer_size == 8 ? gb_cursor_u64 (cursor) : gb_cursor_u32 (cursor);
}

/* These return valid UTF-8 for g_free(). A text may end with the bytes instead of with a zero. */
char *gb_cursor_utf16 (GbCursor *cursor);
char *gb_cursor_utf16_fixed (GbCursor *cursor, gsize n_units);
char *gb_cursor_ansi (GbCursor *cursor);

void gb_cursor_skip_sid (GbCursor *cursor, guint pointer_size);
