/* The input is a compound file, whose streams are unpacked and not imported. */
#include "import/archive/gb-members.h"
#include "tests/formats/gb-diagsession-writer.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"

/* The importer has a budget too. */
#define MAX_BYTES (4 << 20)

typedef struct
{
  gsize n_bytes;
  gboolean is_damaged;
} Tally;

static gboolean
read_member (GbMember *member, gpointer user_data, GError **error)
{
  Tally *tally = user_data;
  g_autoptr (GError) failure = NULL;
  guint8 block[4000];
  gssize count = 1;

  assert_utf8 (member->name);
  for (; count > 0 && tally->n_bytes < MAX_BYTES; tally->n_bytes += MAX (count, 0))
    count = member->read (member, block, sizeof block, &failure);
  g_assert_true ((count < 0) == (failure != NULL));
  tally->is_damaged |= count < 0;
  return TRUE;
}

static gboolean
is_fatal (const char *domain, GLogLevelFlags level, const char *message, gpointer user_data)
{
  return domain != NULL && !g_str_has_prefix (domain, "libgsf");
}

static gboolean
run (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbFile) file = gb_file_new_scratch (g_get_tmp_dir (), NULL);
  Tally tally = { 0 };

  g_test_log_set_fatal_handler (is_fatal, NULL);
  g_assert_true (gb_file_append (file, data, size, NULL));

  const gboolean is_read = gb_compound_file_read_members (file, read_member, &tally, NULL, &error);

  g_assert_true (is_read == (error == NULL));
  return is_read && !tally.is_damaged;
}

static void
add_seeds (GPtrArray *seeds)
{
  g_autoptr (GBytes) whole = gb_fuzz_trace_write ((GbWriterOptions){ 0 });
  g_autoptr (GBytes) trace = g_bytes_new_from_bytes (whole, 0, MIN (g_bytes_get_size (whole), 12000));

  for (gsize chunk_bytes = 0; chunk_bytes <= 4000; chunk_bytes += 2000)
    g_ptr_array_add (seeds, gb_diagsession_write (trace, chunk_bytes, 2));
}

const GbFuzzTarget gb_fuzz_diagsession = { "diagsession", run, add_seeds, 1000, TRUE };
