/* The input is one event of a Process Monitor log: its class, operation, pointer size and the size of its
 * request, a byte each; then the request and the reply.  */
#include "import/formats/procmon/gb-pml-meaning.h"
#include "import/formats/procmon/gb-pml-operations.h"
#include "tests/formats/gb-pml-writer.h"
#include "tests/fuzz/gb-fuzz.h"

#define HEAD_BYTES 4

static gboolean
run (const guint8 *data, gsize size)
{
  if (size < HEAD_BYTES || data[3] > size - HEAD_BYTES)
    return FALSE;

  /* A copy, so that a read past the request's end does not land in the reply. */
  g_autofree guint8 *request = memcpy (g_malloc (MAX (data[3], 1)), data + HEAD_BYTES, data[3]);
  gsize reply_bytes = size - HEAD_BYTES - data[3];
  GbPmlLog log = { .pointer_size = data[2] % 2 ? 8 : 4 };
  GbPmlEvent event = { &log, .event_class = GB_PML_PROCESS + data[0] % GB_PML_NETWORK, .operation = data[1],
                       .request = { request, data[3] },
                       .reply = { reply_bytes > 0 ? data + size - reply_bytes : NULL, reply_bytes } };
  g_auto (GbPmlMeaning) meaning = { 0 };
  gboolean is_whole = gb_pml_interpret (&event, &meaning);

  g_assert_nonnull (meaning.operation);
  g_assert_true (g_utf8_validate_len (meaning.path->str, meaning.path->len, NULL));
  g_assert_true (g_utf8_validate_len (meaning.detail->str, meaning.detail->len, NULL));
  return is_whole;
}

static void
add_seeds (GPtrArray *seeds)
{
  static const guint n_operations[] = { 10, 18, GB_PML_PLUG_AND_PLAY, 3, 3 };

  for (guint event_class = 0; event_class < G_N_ELEMENTS (n_operations); event_class++)
    for (guint operation = 0; operation < n_operations[event_class]; operation++)
      {
        GByteArray *seed = gb_pack (NULL, "bbbbbz", event_class, operation, operation, 120, 1, 119);

        g_ptr_array_add (seeds, g_byte_array_free_to_bytes (gb_pack (seed, "ddduz", 0, 1, 8, "text", 100)));
      }
}

const GbFuzzTarget gb_fuzz_procmon_details = { "procmon_details", run, add_seeds, 5000 };
