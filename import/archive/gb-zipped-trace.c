#include "import/archive/gb-zipped-trace.h"

#include <glib/gi18n.h>

#include "import/etl/gb-etl-header.h"
#include "model/base/gb-error.h"
#include "model/base/gb-text.h"

#define MAX_NAMES_SHOWN 4

/* macOS adds a "._" twin of each file, with its attributes. */
static gboolean
is_trace (const GbArchiveMember *member)
{
  const char *dot = strrchr (member->base_name, '.');

  return dot != NULL && g_ascii_strcasecmp (dot, ".etl") == 0 && !g_str_has_prefix (member->base_name, "._");
}

static const GbArchiveMember *
choose_trace (const GbFile *archive, const GPtrArray *members, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  const GbArchiveMember *trace = NULL;
  guint n_traces = 0;

  for (guint i = 0; i < members->len; i++)
    if (is_trace (members->pdata[i]))
      {
        trace = members->pdata[i];
        if (++n_traces > MAX_NAMES_SHOWN + 1)
          break;
        g_string_append (names, n_traces > 1 ? ", " : "");
        gb_text_append_printable (names, n_traces > MAX_NAMES_SHOWN ? "…" : trace->base_name);
      }
  if (n_traces == 0)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s: the archive holds no .etl file"),
                 gb_file_get_name (archive));
  else if (n_traces > 1)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s: the archive holds several traces (%s); unpack it and open one"),
                 gb_file_get_name (archive), names->str);
  return n_traces == 1 ? trace : NULL;
}

/* Checked here, as the importer would blame the nameless file. */
static gboolean
check_header (const GbFile *archive, const GbArchiveMember *member, const GbFile *unpacked, GError **error)
{
  g_autoptr (GError) failure = NULL;
  GbEtlHeader header = { 0 };
  GbTally tally = { 0 };

  if (gb_etl_header_read (&header, unpacked, &tally, &failure))
    {
      gb_etl_header_clear (&header);
      return TRUE;
    }

  g_autoptr (GString) message = g_string_new (failure->message);
  g_autoptr (GString) name = g_string_new (NULL);

  gb_text_append_printable (name, member->name);
  g_string_replace (message, gb_file_get_name (unpacked), name->str, 1);
  g_set_error (error, failure->domain, failure->code, "%s: %s", gb_file_get_name (archive), message->str);
  return FALSE;
}

static GbFile *
unpack (const GbFile *archive, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) members = gb_archive_list (archive, cancellable, error);
  const GbArchiveMember *member = members != NULL ? choose_trace (archive, members, error) : NULL;
  g_autoptr (GbFile) unpacked =
    member != NULL ? gb_archive_open_member (archive, member, cancellable, error) : NULL;

  return unpacked != NULL && check_header (archive, member, unpacked, error) ? g_steal_pointer (&unpacked)
                                                                             : NULL;
}

GbFile *
gb_zipped_trace_unpack (const GbFile *archive, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;
  GbFile *unpacked = unpack (archive, cancellable, &failure);

  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, failure->message);
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return unpacked;
}
