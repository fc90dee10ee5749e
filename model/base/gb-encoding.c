#include "model/base/gb-encoding.h"

#include <glib/gi18n.h>
#include <string.h>

#include "model/base/gb-error.h"

#define MAX_DECLARATION_BYTES 200

/* XML 1.0, appendix F. */
static const struct
{
  const char *start;
  gsize size;
  const char *encoding;
} starts[] = {
  { GB_UTF8_MARK, 3, "UTF-8" }, { "\xff\xfe", 2, "UTF-16LE" }, { "\xfe\xff", 2, "UTF-16BE" },
  { "<\0?\0", 4, "UTF-16LE" },  { "\0<\0?", 4, "UTF-16BE" },
};

char *
gb_encoding_find (const char *data, gsize size)
{
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (size >= starts[i].size && memcmp (data, starts[i].start, starts[i].size) == 0)
      return g_strdup (starts[i].encoding);

  /* .NET declares UTF-16 in what it then saves as UTF-8. A declaration that reads as ASCII is not UTF-16. */
  g_autofree char *head = g_strndup (size > 0 ? data : "", MIN (size, MAX_DECLARATION_BYTES));
  /* Compiling the pattern takes longer than reading a small file. */
  if (strstr (head, "<?") == NULL)
    return NULL;

  g_auto (GStrv) parts = g_regex_split_simple (
    "^\\s*<\\?xml\\s[^>]*encoding\\s*=\\s*[\"'](?!utf|unicode|ucs|us-ascii)([a-z0-9_.-]+)", head,
    G_REGEX_CASELESS | G_REGEX_RAW, 0);

  return g_strv_length (parts) > 1 ? g_strdup (parts[1]) : NULL;
}

char *
gb_encoding_decode (const char *data, gsize size, gsize *length, GError **error)
{
  g_autofree char *stated = gb_encoding_find (data, size);
  const char *encoding = stated != NULL ? stated : "UTF-8";
  gsize n_read = 0;
  gsize n_written = 0;
  char *text = g_convert (size > 0 ? data : "", (gssize) size, "UTF-8", encoding, &n_read, &n_written, NULL);
  const char *valid_end = NULL;

  /* The C library's iconv lets code points past U+10FFFF through. */
  if (text != NULL && !g_utf8_validate (text, -1, &valid_end))
    n_read = MIN ((gsize) (valid_end - text), size - 1);
  if (text == NULL || n_read < size)
    {
      int line = 1;

      for (gsize i = 0; i < n_read; i++)
        line += data[i] == '\n';
      g_set_error (error, GB_ERROR, GB_ERROR_PROFILE,
                   _ ("line %d: the text cannot be read as %s; save the file as UTF-8"), line, encoding);
      g_free (text);
      return NULL;
    }

  const gsize n_skipped = g_str_has_prefix (text, GB_UTF8_MARK) ? strlen (GB_UTF8_MARK) : 0;

  if (length != NULL)
    *length = n_written - n_skipped;
  return memmove (text, text + n_skipped, n_written - n_skipped + 1);
}
