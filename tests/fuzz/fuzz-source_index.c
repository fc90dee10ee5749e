/* The input is a PDB's Source Link or source-server stream. */
#include "import/source/gb-source-index.h"
#include "tests/fuzz/gb-fuzz.h"

#define PATH "C:\\src\\my app\\main.c"

static void
assert_sound (const char *url)
{
  g_assert_true (url == NULL || g_regex_match_simple ("^https?://[!-~]*$", url,
                                                      G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0));
}

static gboolean
run (const guint8 *data, gsize size)
{
  g_autofree char *text = g_utf8_make_valid (size > 0 ? (const char *) data : "", (gssize) size);
  g_autofree char *linked = gb_source_link_find (text, PATH);
  g_autofree char *served = gb_source_server_find (text, PATH);

  assert_sound (linked);
  assert_sound (served);
  return linked != NULL || served != NULL;
}

static void
add_seeds (GPtrArray *seeds)
{
  gb_fuzz_add_text (seeds, "{\"documents\": {\"C:\\\\src\\\\*\": \"https://example.test/raw/*?v=1\",\n"
                           "  \"C:\\\\src\\\\my app\\\\main.c\": \"http://example.test/main.c\"}}");
  gb_fuzz_add_text (seeds, "SRCSRV: ini ---\r\nVERSION=2\r\nSRCSRV: variables ---\r\n"
                           "HOME=https://example.test\r\n"
                           "SRCSRVTRG=%fnvar%(%var2%)/%var3%/%fnfile%(%fnbksl%(%var1%))\r\n"
                           "SRCSRV: source files ---\r\nC:\\other.c*HOME*6\r\n" PATH "*HOME*7\r\n"
                           "SRCSRV: end ---\r\n");
}

const GbFuzzTarget gb_fuzz_source_index = { "source_index", run, add_seeds, 3000 };
