/* Compares each row of real logs with Process Monitor's own export of them, which was made in UTC. */
#include "tests/formats/gb-pml-story.h"

#define TICK_NS 100

/* The export's name for each column, then ours. */
static const char *const compared[][2] = {
  { "Relative Time", "Time" },
  { "Time of Day", "Time" },
  { "Duration", "Duration" },
  { "Process Name", "Process Name" },
  { "PID", "PID" },
  { "TID", "Thread ID" },
  { "Operation", "Operation" },
  { "Path", "Path" },
  { "Result", "Result" },
  { "Event Class", "Event Class" },
  { "Category", "Category" },
  { "User", "User" },
  { "Integrity", "Integrity" },
  { "Session", "Session" },
  { "Parent PID", "Parent PID" },
  { "Image Path", "Image Path" },
  { "Command Line", "Command Line" },
  { "Company", "Company" },
  { "Description", "Description" },
  { "Version", "Version" },
  { "Architecture", "Architecture" },
  { "Detail", "Detail" },
};

static char *
read_gzip (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) packed = g_file_read (file, NULL, NULL);
  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) plain = g_converter_input_stream_new (G_INPUT_STREAM (packed), G_CONVERTER (gzip));
  g_autoptr (GOutputStream) text = g_memory_output_stream_new_resizable ();

  g_assert_cmpint (g_output_stream_splice (text, plain, 0, NULL, NULL), >, 0);
  g_output_stream_write (text, "", 1, NULL, NULL);
  g_output_stream_close (text, NULL, NULL);
  return g_memory_output_stream_steal_data (G_MEMORY_OUTPUT_STREAM (text));
}

/* Every cell is quoted. They are unquoted in place. */
static gboolean
read_row (char **at, GPtrArray *cells)
{
  g_ptr_array_set_size (cells, 0);
  for (char *in = strchr (*at, '"'); in != NULL && *in == '"'; *at = in += 2)
    {
      char *out = ++in;

      g_ptr_array_add (cells, out);
      for (; in[0] != '"' || in[1] == '"'; in++)
        *out++ = *(in += *in == '"');
      *out = '\0';
    }
  return cells->len > 0;
}

static char *
format_time (const GbTrace *trace, const char *name, gint64 time_ns)
{
  guint32 rest_ns = time_ns % GB_NS_PER_S;
  guint seconds = time_ns / GB_NS_PER_S;

  if (g_str_equal (name, "Duration"))
    return g_strdup_printf ("%u.%07u", seconds, rest_ns / TICK_NS);
  if (g_str_equal (name, "Relative Time"))
    return g_strdup_printf ("%02u:%02u:%02u.%07u", seconds / 3600, seconds / 60 % 60, seconds % 60,
                            rest_ns / TICK_NS);

  g_autoptr (GDateTime) wall = gb_trace_get_wall_time (trace, time_ns, &rest_ns);
  int hour = g_date_time_get_hour (wall);

  return g_strdup_printf ("%d:%02d:%02d.%07u %s", (hour + 11) % 12 + 1, g_date_time_get_minute (wall),
                          g_date_time_get_second (wall), rest_ns / TICK_NS, hour < 12 ? "AM" : "PM");
}

/* As the export has it, where a line break is "\r;". */
static char *
format_cell (const GbTrace *trace, const char *name, GbType type, gint64 cell)
{
  if (cell == GB_NULL)
    return g_strdup (type == GB_TYPE_ID ? "0" : "");
  if (type == GB_TYPE_ID)
    return g_strdup_printf ("%" G_GINT64_FORMAT, cell);
  if (type != GB_TYPE_TEXT)
    return format_time (trace, name, cell);

  GString *text = g_string_new (gb_strings_get (gb_trace_get_strings (trace), cell));

  g_string_replace (text, "\r\n", "\n", 0);
  g_string_replace (text, "\n", "\r;", 0);
  return g_string_free (text, FALSE);
}

/* The export has a line for each variable of an environment, where we have a semicolon. */
static gboolean
is_same_detail (const char *ours, const char *exported)
{
  g_autoptr (GString) text = g_string_new (exported);

  g_string_replace (text, "Environment: \r;\t", "Environment: ", 1);
  g_string_replace (text, "\r;\t", "; ", 0);
  return g_str_equal (ours, text->str);
}

static void
compare (const char *name, guint32 n_rows, guint32 n_equal_details)
{
  g_autofree char *relative = g_strconcat ("traces/procmon-parser/", name, ".PML", NULL);
  g_autofree char *path = gb_test_find_shared (relative);

  if (path == NULL)
    return;

  g_autofree char *csv_path = g_strdup_printf ("%.*sCSV.gz", (int) strlen (path) - 3, path);
  g_autofree char *csv = read_gzip (csv_path);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, PROCMON);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  const gint64 *ours[G_N_ELEMENTS (compared)];
  GbType types[G_N_ELEMENTS (compared)];
  guint places[G_N_ELEMENTS (compared)];
  guint32 row = 0;
  guint32 n_equal = 0;
  char *at = csv;

  g_assert_false (gb_trace_is_damaged (trace));
  g_assert_cmpuint (slice->n_rows, ==, n_rows);

  /* The window opens on the recorded span. */
  g_autoptr (GbSlice) in_view =
    gb_slice_new (trace, slice->table, gb_trace_get_info (trace)->recorded, (GbFilter){ 0 }, NULL, NULL);

  g_assert_cmpuint (in_view->n_rows, ==, n_rows);
  read_row (&at, cells);
  for (gsize i = 0; i < G_N_ELEMENTS (compared); i++)
    {
      g_assert_true (g_ptr_array_find_with_equal_func (cells, compared[i][0], g_str_equal, &places[i]));
      ours[i] = gb_perf_fixture_load (slice, compared[i][1]);
      types[i] = gb_table_find_column (slice->table, compared[i][1], NULL)->type;
    }
  for (; row < n_rows && read_row (&at, cells); row++)
    for (gsize i = 0; i < G_N_ELEMENTS (compared); i++)
      {
        g_autofree char *text = format_cell (trace, compared[i][0], types[i], ours[i][row]);

        if (i + 1 == G_N_ELEMENTS (compared))
          n_equal += is_same_detail (text, cells->pdata[places[i]]);
        else
          g_assert_cmpstr (text, ==, cells->pdata[places[i]]);
      }
  g_assert_cmpuint (row, ==, n_rows);
  g_assert_false (read_row (&at, cells));
  g_test_message ("%u of %u Detail cells are equal", n_equal, n_rows);
  g_assert_cmpuint (n_equal, >=, n_equal_details);
}

static void
test_64_bit (void)
{
  compare ("LogFileUTC64Process", 3400, 3400);
}

static void
test_32_bit (void)
{
  compare ("LogfileTests32bitUTC", 32930, 32897);
}

/* The search for events, which serves a cut log, finds what the index lists. */
static void
test_without_index (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/procmon-parser/LogfileTests32bitUTC.PML");
  g_autofree char *bytes = NULL;

  if (path == NULL)
    return;
  g_assert_true (g_file_get_contents (path, &bytes, NULL, NULL));

  g_autofree char *cut_path =
    gb_test_write ("cut.pml", bytes, (gssize) gb_read_u64 ((guint8 *) bytes + 0x248));
  g_autoptr (GbTrace) whole = gb_fixture_open_path (path);
  g_autoptr (GbTrace) cut = gb_fixture_open_path (cut_path);
  g_autofree char *expected = gb_perf_fixture_list (whole, PROCMON, "Time,Operation,Result,Detail");

  assert_rows (cut, PROCMON, "Time,Operation,Result,Detail", expected);
  g_assert_cmpuint (gb_fixture_count_defects (cut, GB_DEFECT_BAD_LOG_EVENT), ==, 0);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/procmon-real-files/64-bit", test_64_bit);
  gb_test_add ("/procmon-real-files/32-bit", test_32_bit);
  gb_test_add ("/procmon-real-files/without-index", test_without_index);
  return gb_test_run ();
}
