#include "model/base/gb-guid.h"

#include <string.h>

/* Where each byte's two digits are in the text. */
static const guint8 places[16] = { 6, 4, 2, 0, 11, 9, 16, 14, 19, 21, 24, 26, 28, 30, 32, 34 };

gboolean
gb_guid_parse (const char *text, GbGuid *guid)
{
  const gsize length = strlen (text);
  const gboolean has_braces = length == GB_GUID_TEXT_SIZE + 1 && text[0] == '{' && text[length - 1] == '}';
  char bare[GB_GUID_TEXT_SIZE];

  if (!has_braces && length != GB_GUID_TEXT_SIZE - 1)
    return FALSE;
  g_strlcpy (bare, text + has_braces, sizeof bare);
  if (!g_uuid_string_is_valid (bare))
    return FALSE;
  for (guint i = 0; i < sizeof places; i++)
    guid->bytes[i] =
      (guint8) (g_ascii_xdigit_value (bare[places[i]]) * 16 + g_ascii_xdigit_value (bare[places[i] + 1]));
  return TRUE;
}

const char *
gb_guid_format (const GbGuid *guid, char text[GB_GUID_TEXT_SIZE])
{
  static const char digits[] = "0123456789abcdef";

  memset (text, '-', GB_GUID_TEXT_SIZE - 1);
  text[GB_GUID_TEXT_SIZE - 1] = '\0';
  for (guint i = 0; i < sizeof places; i++)
    {
      text[places[i]] = digits[guid->bytes[i] >> 4];
      text[places[i] + 1] = digits[guid->bytes[i] & 15];
    }
  return text;
}

char *
gb_guid_make_for_name (const char *name)
{
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_MD5, name, -1);

  return g_strdup_printf ("%.8s-%.4s-%.4s-%.4s-%.12s", hash, hash + 8, hash + 12, hash + 16, hash + 20);
}

gboolean
gb_guid_equal (const GbGuid *a, const GbGuid *b)
{
  return memcmp (a->bytes, b->bytes, sizeof a->bytes) == 0;
}

gboolean
gb_guid_is_zero (const GbGuid *guid)
{
  return gb_guid_equal (guid, &(const GbGuid){ 0 });
}
