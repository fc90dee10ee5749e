#include "import/core/gb-input.h"

GbInput *
gb_input_new (GbFile *file, const char *name)
{
  return g_memdup2 (&(GbInput){ file, g_strdup (name) }, sizeof (GbInput));
}

void
gb_input_free (gpointer data)
{
  GbInput *input = data;

  g_clear_pointer (&input->file, gb_file_close);
  g_free (input->name);
  g_free (input);
}

gsize
gb_file_read_head (const GbFile *file, guint8 *head, gsize size, GError **error)
{
  const gsize count = MIN (gb_file_get_size (file), size);

  return gb_file_read (file, 0, head, count, error) ? count : 0;
}
