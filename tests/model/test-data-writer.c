#include "model/base/gb-data-writer.h"

#include <gio/gio.h>
#include <math.h>

static void
add_row (GbDataWriter *writer, const char *text)
{
  gb_data_add_text (writer, "text", text);
  gb_data_add_integer (writer, "least", G_MININT64);
  gb_data_add_real (writer, "real", "%.1f", text != NULL ? -0.5 : NAN);
  gb_data_add_boolean (writer, "yes", TRUE);
  gb_data_end (writer);
}

static void
assert_rows (GbDataFormat format, const char *expected)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GbDataWriter) writer = gb_data_writer_new (format, out);

  if (format == GB_DATA_CSV)
    {
      gb_data_begin_header (writer);
      add_row (writer, NULL);
    }
  gb_data_begin_object (writer, NULL);
  gb_data_begin_array (writer, "rows");
  gb_data_begin_row (writer);
  add_row (writer, " =ü,\"\\\n\xff\xe2\x80");
  gb_data_begin_row (writer);
  add_row (writer, NULL);
  gb_data_end (writer);
  gb_data_end (writer);
  g_assert_cmpstr (out->str, ==, expected);
}

static void
test_json (void)
{
  assert_rows (GB_DATA_JSON,
               "{\"rows\": [\n"
               "{\"text\": \" =ü,\\\"\\\\\\u000a���\", \"least\": -9223372036854775808, \"real\": -0.5, "
               "\"yes\": true},\n"
               "{\"text\": null, \"least\": -9223372036854775808, \"real\": null, \"yes\": true}]}\n");
}

static void
test_csv (void)
{
  assert_rows (GB_DATA_CSV, "text,least,real,yes\n"
                            "\"' =ü,\"\"\\ ���\",-9223372036854775808,-0.5,true\n"
                            ",-9223372036854775808,,true\n");
}

static void
test_full_disk (void)
{
  g_autoptr (GError) error = NULL;

  if (!g_file_test ("/dev/full", G_FILE_TEST_EXISTS))
    {
      g_test_skip ("There is no /dev/full");
      return;
    }

  g_autoptr (GbDataWriter) writer = gb_data_writer_open (GB_DATA_CSV, "/dev/full", NULL);

  for (guint i = 0; i < 20000; i++)
    gb_data_add_csv_row (writer, "some", "cells", NULL);
  g_assert_false (gb_data_writer_commit (writer, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/data-writer/json", test_json);
  g_test_add_func ("/data-writer/csv", test_csv);
  g_test_add_func ("/data-writer/full-disk", test_full_disk);
  return g_test_run ();
}
