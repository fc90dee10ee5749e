#include "app/cli/gb-schema-options.h"

#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "model/trace/gb-events.h"

static GbSchemaFiles files;

const GOptionEntry gb_schema_option_entries[] = {
  { "manifest", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files.manifests,
    N_ ("Decode events with this manifest, or those in this folder"), N_ ("FILE") },
  { "tmf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files.format_files,
    N_ ("Decode WPP messages with the format files in this folder, or with this one"), N_ ("DIR") },
  { NULL },
};

const GbSchemaFiles *
gb_schema_options_get (void)
{
  return &files;
}

gboolean
gb_schema_options_apply (GbTrace *trace, GError **error)
{
  if (files.manifests == NULL && files.format_files == NULL)
    return TRUE;
  if (!gb_event_loader_attach (trace, &files, error))
    return FALSE;
  for (guint i = 0; i < gb_trace_get_events (trace)->notes->len; i++)
    gb_cli_complain (gb_trace_get_events (trace)->notes->pdata[i]);
  return TRUE;
}
