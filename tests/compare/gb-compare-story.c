#include "tests/compare/gb-compare-story.h"

#include "import/symbols/gb-symbol-load.h"
#include "model/analysis/compare/gb-compare-text.h"
#include "tests/etl/gb-kernel-events.h"
#include "tests/symbols/gb-symbol-fixture.h"

#define SHARED_ID "0123456789ABCDEF00112233445566771"
#define OLD_ID "1123456789ABCDEF00112233445566771"
#define NEW_ID "2123456789ABCDEF00112233445566771"

typedef struct
{
  GbEtlWriter *writer;
  guint64 shift; /* of every image */
  const char *lib_id;
  gint64 time_ms;
} Run;

static char *
get_symbol_path (const char *name, const char *id)
{
  return g_strdup_printf ("store/%s.pdb/%s/%s.sym", name, id, name);
}

static void
put_symbols (const char *name, const char *id, const char *records)
{
  g_autofree char *path = get_symbol_path (name, id);
  g_autofree char *text = g_strdup_printf ("MODULE windows x86_64 %s %s.pdb\n%s", id, name, records);

  gb_fixture_put (path, text);
}

static void
add_image (const Run *run, guint32 pid, guint64 base, const char *name, const char *pdb, const char *id)
{
  gb_write_image (run->writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, pid, base + run->shift, IMAGE_BYTES, name);
  if (pdb != NULL)
    gb_write_pdb_identity (run->writer, AT (0), pid, base + run->shift,
                           &(GbWrittenPdb){ pdb, gb_fixture_identify (pdb, id).guid, 1 });
}

static void
add_program (const Run *run, guint32 pid, const char *name)
{
  gboolean is_app = g_str_equal (name, "app.exe");

  gb_write_process (run->writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, pid, name);
  gb_write_thread (run->writer, AT (0), GB_OPCODE_OPENING_RUNDOWN,
                   &(GbWrittenThread){ pid, pid + 1, is_app ? "Main" : NULL, APP + run->shift });
  add_image (run, pid, APP, name, is_app ? "app.pdb" : NULL, SHARED_ID);
  add_image (run, pid, LIB, "lib.dll", "lib.pdb", run->lib_id);
  add_image (run, pid, NET, "net.dll", "net.pdb", SHARED_ID);
}

static void
add_samples (Run *run, guint count, guint32 pid, const guint64 *frames)
{
  guint64 shifted[4] = { 0 };

  for (guint i = 0; frames[i] != 0; i++)
    shifted[i] = frames[i] + run->shift;
  while (count-- > 0)
    gb_fixture_add_sample (run->writer, AT (++run->time_ms), pid, pid + 1, shifted);
}

static void
finish (Run *run, const char *name)
{
  while (run->time_ms < 1000)
    gb_write_sample (run->writer, AT (++run->time_ms), 0, KERNEL + 0x10, 0);
  g_free (gb_fixture_save (run->writer, name));
  gb_etl_writer_free (run->writer);
}

void
gb_compare_story_save (void)
{
  Run old = { gb_fixture_new (&(GbWriterOptions){ 1 }), 0, OLD_ID };
  Run new = { gb_fixture_new (&(GbWriterOptions){ 1 }), 0x7000000, NEW_ID };

  add_program (&old, 100, "app.exe");
  add_program (&old, 200, "tool.exe");
  add_program (&old, 300, "tool.exe");
  add_program (&old, 400, "gone.exe");
  add_samples (&old, 300, 100, FRAMES (LIB + 0x104, APP + 4));
  add_samples (&old, 100, 100, FRAMES (LIB + 0x204, APP + 4));
  add_samples (&old, 40, 200, FRAMES (LIB + 0x104, APP + 4));
  add_samples (&old, 20, 300, FRAMES (LIB + 0x104, APP + 4));
  add_samples (&old, 30, 400, FRAMES (APP + 4));
  finish (&old, "old.etl");

  add_program (&new, 5200, "app.exe");
  add_program (&new, 5100, "Tool.EXE");
  add_samples (&new, 305, 5200, FRAMES (LIB + 0x404, APP + 4));
  add_samples (&new, 250, 5200, FRAMES (LIB + 0x304, APP + 4));
  add_samples (&new, 20, 5200, FRAMES (NET + 4, LIB + 0x304, APP + 4));
  add_samples (&new, 60, 5100, FRAMES (LIB + 0x404, APP + 4));
  finish (&new, "new.etl");

  put_symbols ("app", SHARED_ID, "FUNC 0 100 0 main\n");
  put_symbols ("net", SHARED_ID, "FUNC 0 100 0 Send\n");
  put_symbols ("lib", OLD_ID, "FUNC 100 100 0 Parse\nFUNC 200 100 0 Hash\n");
  put_symbols ("lib", NEW_ID, "FUNC 300 100 0 Hash\nFUNC 400 100 0 Parse\n");
}

void
gb_compare_story_lose_symbols (void)
{
  g_autofree char *name = get_symbol_path ("lib", NEW_ID);
  g_autofree char *path = gb_test_path (name);

  g_assert_cmpint (g_remove (path), ==, 0);
}

GbTrace *
gb_compare_story_open (const char *name)
{
  g_autofree char *path = gb_test_path (name);
  g_autofree char *store = gb_test_path ("store");
  GbTrace *trace = gb_fixture_open_path (path);

  g_assert_true (
    gb_symbol_load_into (trace, &(GbSymbolOptions){ store, path }, &(GbSymbolListener){ 0 }, NULL, NULL));
  return trace;
}

GbCompareInput
gb_compare_fixture_ask (GbTrace *baseline, GbTrace *comparison, GbPlan *plan)
{
  return (GbCompareInput){ { baseline, comparison },
                           { gb_trace_get_info (baseline)->full, gb_trace_get_info (comparison)->full },
                           plan };
}

GbComparison *
gb_compare_fixture_run (const GbCompareInput *input, GbCompareOptions options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbComparePair) pair = gb_compare_pair_new (input, NULL, &error);

  g_assert_no_error (error);
  return gb_comparison_new (pair, &options);
}

typedef struct
{
  const GbComparison *comparison;
  GString *text;
} Listing;

static guint32
list_row (const GbNode *row, guint32 place, gpointer user_data)
{
  const Listing *listing = user_data;
  const GbComparison *comparison = listing->comparison;

  if (row->parent == NULL)
    return G_MAXUINT32;
  g_string_append_printf (listing->text, "%*s%s", (int) gb_compare_get_sides (row)->depth - 1, "",
                          row->custom->name);
  for (GbCompared figure = 0; figure < GB_COMPARED_DIFFERENCE; figure++)
    gb_compare_append_figure (g_string_append_c (listing->text, ' '), comparison, row, comparison->measure,
                              figure, GB_NOTATION_PLAIN);
  g_string_append (listing->text,
                   gb_comparison_is_noise (comparison, row, comparison->measure) ? " ~\n" : "\n");
  return G_MAXUINT32;
}

char *
gb_compare_fixture_describe (GbComparison *comparison)
{
  Listing listing = { comparison, g_string_new (NULL) };

  g_assert_true (gb_comparison_walk (comparison, &(GbCompareVisitor){ list_row }, &listing, NULL, NULL));
  return g_string_free (listing.text, FALSE);
}
