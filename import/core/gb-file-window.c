#include "import/core/gb-file-window.h"

#define STRIDE_BYTES ((gsize) 1 << 18)
/* After a jump little is read ahead, so that scattered reads stay cheap. */
#define JUMP_BYTES ((gsize) 1 << 10)

static gboolean
refill (GbFileWindow *window, guint64 offset, gsize size)
{
  gboolean goes_on = offset >= window->offset && offset <= window->offset + window->size;
  gsize ahead = goes_on ? MIN (2 * window->size + JUMP_BYTES, STRIDE_BYTES) : JUMP_BYTES;

  window->offset = offset;
  window->size = MIN (size + ahead, gb_file_get_size (window->file) - offset);
  if (window->size + GB_FILE_WINDOW_SLACK > window->capacity)
    {
      window->capacity = window->size + GB_FILE_WINDOW_SLACK;
      window->data = g_realloc (window->data, window->capacity);
    }
  return gb_file_read (window->file, offset, window->data, window->size, &window->error);
}

GbCursor
gb_file_window_get (GbFileWindow *window, guint64 offset, gsize size)
{
  guint64 file_bytes = gb_file_get_size (window->file);

  if (window->error != NULL || offset > file_bytes || size > file_bytes - offset ||
      ((window->data == NULL || offset < window->offset || offset + size > window->offset + window->size) &&
       !refill (window, offset, size)))
    return (GbCursor){ (const guint8 *) "", 0, TRUE };
  return (GbCursor){ window->data + (offset - window->offset), size };
}

gboolean
gb_file_window_check (const GbFileWindow *window, GError **error)
{
  if (window->error != NULL)
    g_propagate_error (error, g_error_copy (window->error));
  return window->error == NULL;
}

void
gb_file_window_clear (GbFileWindow *window)
{
  g_free (window->data);
  g_clear_error (&window->error);
  *window = (GbFileWindow){ window->file };
}
