#include "tests/fuzz/gb-fuzz-reader.h"

#include "import/gb-formats.h"

static void
add_input (GPtrArray *inputs, const guint8 *data, gsize size)
{
  GbFile *file = gb_file_new_scratch (g_get_tmp_dir (), NULL);

  g_assert_true (file != NULL && gb_file_append (file, data, size, NULL));
  g_ptr_array_add (inputs, gb_input_new (file, "input"));
}

gboolean
gb_fuzz_read (const char *format, const guint8 *data, gsize size)
{
  static const GbImportOptions options = { 0 };
  const GbTraceFormat *reader = gb_formats_find (format);
  const guint8 *separator =
    reader->has_parts && size > 0 ? memmem (data, size, GB_FUZZ_SEPARATOR, strlen (GB_FUZZ_SEPARATOR)) : NULL;
  const gsize first_size = separator != NULL ? (gsize) (separator - data) : size;
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (gb_input_free);
  g_autoptr (GError) error = NULL;

  /* As in an import, only the first format is given files that it does not recognise. */
  if (!reader->recognise (data, MIN (first_size, GB_FILE_HEAD_BYTES)) && reader != gb_formats[0])
    return FALSE;
  add_input (inputs, data, first_size);
  if (separator != NULL)
    add_input (inputs, separator + strlen (GB_FUZZ_SEPARATOR),
               size - first_size - strlen (GB_FUZZ_SEPARATOR));

  g_autoptr (GbTraceBuilder) builder = gb_trace_builder_new (NULL, format, &options);
  const gboolean is_read = reader->read (inputs, builder, &error);

  g_assert_true (is_read == (error == NULL));
  return is_read;
}
