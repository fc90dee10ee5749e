/* Visual Studio's sessions that are compound files. */
#include "tests/formats/gb-diagsession-writer.h"
#include "tests/formats/gb-pml-story.h"
#include "tests/support/gb-program.h"

#define N_SAMPLES 20000

static GByteArray *
write_session (gsize chunk_bytes, guint n_others)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (&(GbWriterOptions){ .buffer_bytes = 8192 });

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (gint64 ms = 1; ms <= N_SAMPLES; ms++)
    gb_write_sample (writer, AT (ms), 101, APP, 0);

  g_autoptr (GBytes) trace = gb_etl_writer_finish (writer, MS (N_SAMPLES));

  return g_bytes_unref_to_array (gb_diagsession_write (trace, chunk_bytes, n_others));
}

static void
test_whole (void)
{
  /* Not packed; in chunks too small to shrink; as Visual Studio does. */
  static const gsize chunk_sizes[] = { 0, 200, 65536 };

  for (gsize i = 0; i < G_N_ELEMENTS (chunk_sizes); i++)
    {
      g_autoptr (GbTrace) trace = gb_test_open_bytes (write_session (chunk_sizes[i], 2));

      assert_counts (trace, "Process", "app.exe (100) = 20000\n");
      g_assert_false (gb_trace_is_damaged (trace));
    }
}

static void
test_bad_chunk_spares_the_rest (void)
{
  GByteArray *session = write_session (65536, 0);

  session->data[session->len / 2] ^= 0x10;

  g_autoptr (GbTrace) trace = gb_test_open_bytes (session);
  g_autofree char *counts = gb_fixture_count (trace, "Process");
  const guint64 n_samples = g_ascii_strtoull (strchr (counts, '=') + 1, NULL, 10);

  /* A sample has 32 bytes, and the chunk's edges may each spoil a buffer. */
  g_assert_cmpuint (n_samples, <, N_SAMPLES);
  g_assert_cmpuint (n_samples, >=, N_SAMPLES - (65536 + 2 * 8192) / 32);
  g_assert_true (gb_trace_is_damaged (trace));
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) text = g_bytes_new_static ("Dear all", 8);

  g_free (gb_test_write_bytes ("mail.msg", g_bytes_unref_to_array (gb_diagsession_write (text, 0, 0))));
  gb_program_expect (1, "cli info mail.msg", "compound document that holds no .etl file");
  g_free (gb_test_write_bytes ("cut.diagsession", g_byte_array_set_size (write_session (65536, 0), 3000)));
  gb_program_expect (1, "cli info cut.diagsession", "damaged or cut off");
  g_free (gb_test_write_bytes ("many.diagsession", write_session (65536, 4100)));
  gb_program_expect (1, "cli info many.diagsession", "thousands of entries");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/diagsession/whole", test_whole);
  gb_test_add ("/diagsession/bad-chunk-spares-the-rest", test_bad_chunk_spares_the_rest);
  gb_test_add ("/diagsession/refusals", test_refusals);
  return gb_test_run ();
}
