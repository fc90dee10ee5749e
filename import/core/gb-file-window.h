/* Reads a file through a buffer, for readers that mostly go forward. All but the file start as 0. */
#pragma once

#include "import/core/gb-cursor.h"
#include "model/base/gb-platform.h"

/* So many bytes may be loaded after those of a cursor, though they mean nothing. */
#define GB_FILE_WINDOW_SLACK 32

typedef struct
{
  const GbFile *file;
  guint8 *data;
  gsize capacity;
  guint64 offset;
  gsize size;
  GError *error; /* the first failure to read; nothing is read after it */
} GbFileWindow;

/* The bytes at @offset, valid until the next call. If the file lacks any of them, the cursor is empty and
 * overrun. */
GbCursor gb_file_window_get (GbFileWindow *window, guint64 offset, gsize size);
gboolean gb_file_window_check (const GbFileWindow *window, GError **error);
void gb_file_window_clear (GbFileWindow *window);

static inline guint32
gb_file_window_get_u32 (GbFileWindow *window, guint64 offset)
{
  GbCursor cursor = gb_file_window_get (window, offset, sizeof (guint32));

  return gb_cursor_u32 (&cursor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbFileWindow, gb_file_window_clear)
