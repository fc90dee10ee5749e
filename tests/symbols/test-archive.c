/* Archives, and the traces in them. */
#include "import/archive/gb-archive.h"
#include "tests/symbols/gb-archive-writer.h"

static GBytes *
make_trace (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *name = g_path_get_basename (path);

  return gb_fixture_read (name);
}

static void
note_progress (double fraction, gpointer data)
{
  *(gboolean *) data = TRUE;
}

static void
test_open (void)
{
  static const char *const names[] = { "in/a.etl.zip", "in/b.7z", "in/c.etl" };
  g_autoptr (GBytes) etl = make_trace ();
  g_autoptr (GBytes) text = g_bytes_new_static ("log", 3);
  g_autoptr (GbTrace) plain = gb_fixture_open_story ();
  g_autofree char *expected = gb_fixture_count (plain, "Process,Module");

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path =
        gb_archive_write (names[i], "log.txt", text, "__MACOSX/._t.etl", text, "../é/T.ETL", etl, NULL);

      for (int round = 0; round < 2; round++)
        {
          gboolean has_imported = FALSE;
          g_autoptr (GError) error = NULL;
          g_autoptr (GbTrace) trace = gb_import_open (
            path, &(GbImportOptions){ .progress = note_progress, .progress_data = &has_imported }, &error);

          g_assert_no_error (error);
          assert_counts (trace, "Process,Module", expected);
          g_assert_cmpint (has_imported, ==, round == 0);
        }
    }

  g_autofree char *cached = gb_fixture_list_folder ("cache");

  assert_text (gb_fixture_list_folder ("in"), "a.etl.zip\nb.7z\nc.etl\n");
  g_assert_null (strstr (cached, "unpacked"));
}

static void
assert_refused (char *path, const char *reason)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (gb_import_open (path, NULL, &error));
  g_assert_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE);
  assert_holds (error->message, path);
  assert_holds (error->message, reason);
  g_free (path);
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) etl = make_trace ();
  g_autoptr (GBytes) text = g_bytes_new_static ("log", 3);

  assert_refused (gb_archive_write ("t.zip", "log.txt", text, NULL), "t.zip: log.txt is not an ETW trace");
  assert_refused (gb_archive_write ("t.zip", "a.etl", text, NULL), "t.zip: a.etl is not an ETW trace");
  assert_refused (gb_archive_write ("t.zip", "a.txt", text, "b.txt", text, NULL), "holds no .etl file");
  g_free (gb_archive_write ("t.zip", "a.etl", etl, NULL));

  g_autoptr (GBytes) zip = gb_fixture_read ("t.zip");

  assert_refused (gb_test_write ("t.zip", g_bytes_get_data (zip, NULL), 20), "cut off");
}

/* A cab with a trace, that declares @size_bytes for it. */
static char *
write_lying_cab (guint32 size_bytes)
{
  g_autoptr (GBytes) text = g_bytes_new_static ("some text", 9);
  gsize size;
  g_autofree guint8 *cab = g_bytes_unref_to_data (gb_archive_make_cab ("t.etl", text), &size);
  guint32 stored = GUINT32_TO_LE (size_bytes);

  memcpy (cab + 44, &stored, sizeof stored);
  return gb_test_write ("t.cab", cab, (gssize) size);
}

static void
test_limit (void)
{
  assert_refused (write_lying_cab (1 << 30), "past a limit");
  assert_refused (write_lying_cab (1 << 20), "cannot unpack");
}

static void
test_extract (void)
{
  g_autoptr (GBytes) etl = make_trace ();
  g_autofree char *path = gb_archive_write ("t.zip", "a\\b.etl", etl, NULL);
  g_autofree char *target = gb_test_write ("out/b", "old", -1);
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  g_autoptr (GPtrArray) members = gb_archive_list (file, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  const GbArchiveMember *member = members->pdata[0];

  g_assert_cmpint (gb_file_get_kind (file), ==, GB_FILE_ZIP);
  g_assert_cmpstr (member->name, ==, "a/b.etl");
  g_assert_true (gb_archive_extract (file, member, target, cancellable, NULL));

  g_autoptr (GBytes) extracted = gb_fixture_read ("out/b");

  g_assert_true (g_bytes_equal (extracted, etl));
  g_cancellable_cancel (cancellable);
  g_assert_false (gb_archive_extract (file, member, target, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  assert_text (gb_fixture_list_folder ("out"), "");
}

static void
test_real (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/perfview/net.4.5.x86.etl.zip");
  g_autoptr (GbTrace) trace = path != NULL ? gb_fixture_open_path (path) : NULL;

  if (trace != NULL)
    assert_has (gb_fixture_count (trace, "Process"), "test.exe (1980) = 2931\n");
}

/* A zip has checksums, so what is extracted is right or refused. */
static void
test_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GBytes) text = g_bytes_new_static ("some text, and some text", 24);
  g_autofree char *path = gb_archive_write ("t.zip", "a", text, "b", text, NULL);
  g_autofree char *target = gb_test_path ("out");
  g_autoptr (GBytes) original = gb_fixture_read ("t.zip");

  for (int i = 0; i < 400; i++)
    {
      g_autoptr (GBytes) bytes = gb_fixture_mutate (original, random);
      g_autoptr (GError) error = NULL;

      gb_fixture_put_bytes ("t.zip", bytes);

      g_autoptr (GbFile) file = gb_file_open (path, NULL);
      g_autoptr (GPtrArray) members = gb_archive_list (file, NULL, &error);
      gboolean is_extracted =
        members != NULL && members->len > 0 &&
        gb_archive_extract (file, members->pdata[members->len - 1], target, NULL, &error);
      g_autoptr (GBytes) extracted = is_extracted ? gb_fixture_read ("out") : NULL;

      if (error != NULL)
        assert_holds (error->message, path);
      else if (is_extracted && g_bytes_get_size (extracted) > 0)
        g_assert_true (g_bytes_equal (extracted, text));
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/archive/open", test_open);
  gb_test_add ("/archive/refusals", test_refusals);
  gb_test_add ("/archive/limit", test_limit);
  gb_test_add ("/archive/extract", test_extract);
  gb_test_add ("/archive/real", test_real);
  gb_test_add ("/archive/mutations", test_mutations);
  return gb_test_run ();
}
