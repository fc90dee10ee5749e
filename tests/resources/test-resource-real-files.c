/* Real traces, against what Microsoft's TraceEvent library read from them; and real profiles. */
#include <math.h>

#include "model/table/gb-table-registry.h"
#include "model/tables/gb-resource-columns.h"
#include "tests/resources/gb-resource-story.h"

#define MAIN_TRACE "traces/perfview/net.4.5.2.x64"
/* The baseline has three decimals. */
#define TOLERANCE_MS 0.0011

static double
read_number (const char *line, const char *before)
{
  const char *at = strstr (line, before);

  g_assert_nonnull (at);
  at += strlen (before);

  g_autoptr (GString) digits = g_string_new_len (at, (gssize) strspn (at, "0123456789,."));

  g_string_replace (digits, ",", "", 0);
  return g_ascii_strtod (digits->str, NULL);
}

static gint64
get_cell (GbSlice *slice, const char *column, guint32 row)
{
  return gb_slice_load (slice, gb_table_find_column (slice->table, column, NULL), NULL, NULL)[row];
}

static double
get_ms (GbSlice *slice, const char *column, guint32 row)
{
  return (double) get_cell (slice, column, row) / GB_NS_PER_MS;
}

static const char *
get_text (GbSlice *slice, const char *column, guint32 row)
{
  return gb_strings_get (gb_trace_get_strings (slice->trace), get_cell (slice, column, row));
}

typedef struct
{
  const char *event;
  const char *table;
  const char *time;
  const char *path;
  const char *size;
  const char *size_field;
} Case;

static void
check_line (GbSlice *slice, const Case *one, const char *line)
{
  guint32 row = 0;

  while (row < slice->n_rows &&
         fabs (get_ms (slice, one->time, row) - read_number (line, "EVENT ")) > TOLERANCE_MS)
    row++;
  g_assert_cmpuint (row, <, slice->n_rows);

  g_autofree char *pid = g_strdup_printf (" (%.0f)", read_number (line, " PID="));
  /* The baseline cuts a text to 20 characters. */
  g_autofree char *file = g_strdup_printf ("FileName=%.20s", get_text (slice, one->path, row));

  g_assert_true (g_str_has_suffix (get_text (slice, "Process", row), pid));
  g_assert_cmpint (get_cell (slice, "Thread ID", row), ==, (gint64) read_number (line, " TID="));
  g_assert_cmpint (get_cell (slice, one->size, row), ==, (gint64) read_number (line, one->size_field));
  g_assert_cmpfloat_with_epsilon (get_ms (slice, "IO Time", row), read_number (line, "ElapsedTimeMSec="),
                                  TOLERANCE_MS);
  assert_holds (line, file);
  if (strstr (line, "DiskServiceTimeMSec=") != NULL)
    g_assert_cmpfloat_with_epsilon (get_ms (slice, "Disk Service Time", row),
                                    read_number (line, "DiskServiceTimeMSec="), TOLERANCE_MS);
}

static GbTrace *
open_shared (const char *name)
{
  g_autofree char *path = gb_test_find_shared (name);

  return path != NULL ? gb_fixture_open_path (path) : NULL;
}

static guint32
count_rows (GbTrace *trace, const char *table)
{
  guint32 count = 0;

  g_assert_true (gb_table_count_rows (gb_tables_find (table, NULL), trace, &count, NULL));
  return count;
}

static void
test_baseline (void)
{
  static const Case cases[] = {
    { "/DiskIO/Read ", "Disk Usage", "Complete Time", "Path Name", "Size", "TransferSize=" },
    { "/DiskIO/Write ", "Disk Usage", "Complete Time", "Path Name", "Size", "TransferSize=" },
    { "/Memory/HardFault ", "Hard Faults", "Log Time", "File Name", "ByteCount", "ByteCount=" },
  };
  g_autoptr (GbTrace) trace = open_shared (MAIN_TRACE ".etl");
  g_autofree char *path = trace != NULL ? gb_test_find_shared (MAIN_TRACE ".baseline.txt") : NULL;
  g_autofree char *baseline = NULL;
  guint n_checked = 0;

  if (path == NULL)
    return;
  g_assert_true (g_file_get_contents (path, &baseline, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (baseline, "\n", -1);

  for (const Case *one = cases; one < cases + G_N_ELEMENTS (cases); one++)
    {
      g_autoptr (GbSlice) slice = gb_slice_new (trace, gb_tables_find (one->table, NULL),
                                                gb_trace_get_info (trace)->full, (GbFilter){ 0 }, NULL, NULL);

      for (char **line = lines; *line != NULL; line++)
        if (g_str_has_prefix (*line, "EVENT ") && strstr (*line, one->event) != NULL)
          {
            check_line (slice, one, *line);
            n_checked++;
          }
    }
  g_assert_cmpuint (n_checked, ==, 15);
  g_assert_cmpuint (count_rows (trace, "Disk Usage"), ==, 1208 + 21 + 2);
  g_assert_cmpuint (count_rows (trace, "Hard Faults"), ==, 153);
  g_assert_cmpuint (count_rows (trace, "TcpIp Events"), ==, 250 + 240 + 19 + 10 + 1 + 6);
  g_assert_cmpuint (count_rows (trace, "Garbage Collections"), ==, 264);
  g_assert_cmpuint (count_rows (trace, "JIT Compilations"), ==, 290);
  g_assert_cmpuint (count_rows (trace, "Allocation Ticks"), ==, 10382);
  assert_listed (trace, "Managed Exceptions", "Process,Exception Type,HRESULT",
                 "PerfView.exe (3988) System.IO.FileNotFoundException 0x80070002\n");
  assert_text (gb_fixture_list (trace, "Garbage Collections", NULL, NULL, (GbRange){ 0, MS (3240) },
                                "Number,Reason,Pause"),
               "1 AllocSmall 1.4177\n");
}

static void
test_network_provider (void)
{
  g_autoptr (GbTrace) trace = open_shared ("traces/tx/KernelNetwork.etl");

  if (trace != NULL)
    g_assert_cmpuint (count_rows (trace, "TcpIp Events"), ==, count_rows (trace, "Generic Events"));
}

static guint
check_preset (const char *guid, const GbPreset *preset)
{
  const GbTable *table = gb_tables_find_by_guid (guid);

  if (preset == NULL || table == NULL || table->threads.thread != &gb_row_thread)
    return 0;
  for (guint i = 0; i < preset->columns->len; i++)
    if (gb_preset_get_column (preset, i)->is_visible)
      g_assert_nonnull (gb_preset_column_resolve (gb_preset_get_column (preset, i), table));

  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);

  g_assert_cmpstr (plan->warning, ==, NULL);
  return 1;
}

static void
test_profiles_show_every_column (void)
{
  static const char *const names[] = { "profiles/UIforETW/HeapAnalysis.wpaProfile",
                                       "profiles/UIforETW/startup10.wpaProfile",
                                       "profiles/etwcontroller/OverView.wpaProfile" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = gb_test_find_shared (names[i]);
      g_autoptr (GbProfile) profile = path != NULL ? gb_profile_load (path, NULL) : NULL;
      guint n_checked = 0;

      if (path == NULL)
        return;
      g_assert_nonnull (profile);
      for (guint j = 0; j < profile->presets->len; j++)
        n_checked += check_preset (((GbListedPreset *) profile->presets->pdata[j])->graph_guid,
                                   ((GbListedPreset *) profile->presets->pdata[j])->preset);
      for (guint tab = 0; tab < profile->tabs->len; tab++)
        {
          const GPtrArray *graphs = ((GbTabState *) profile->tabs->pdata[tab])->graphs;

          for (guint j = 0; j < graphs->len; j++)
            n_checked += check_preset (((GbGraphState *) graphs->pdata[j])->guid,
                                       ((GbGraphState *) graphs->pdata[j])->preset);
        }
      g_assert_cmpuint (n_checked, >, 0);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/resource-real-files/baseline", test_baseline);
  gb_test_add ("/resource-real-files/network-provider", test_network_provider);
  gb_test_add ("/resource-real-files/profiles-show-every-column", test_profiles_show_every_column);
  return gb_test_run ();
}
