/* event-census [--manifest PATH] [--tmf PATH] [--list] TRACE...
 * Counts how the events of one recording fit their schemas, and measures the decoder. */
#include <locale.h>

#include "import/events/gb-value-text.h"
#include "model/gb-built-in-tables.h"
#include "tests/events/gb-event-fixture.h"

static void
print_row (const char *title, const guint64 *fits)
{
  g_print ("%s: %" G_GUINT64_FORMAT " fit, %" G_GUINT64_FORMAT " longer, %" G_GUINT64_FORMAT
           " misfit, %" G_GUINT64_FORMAT " no schema\n",
           title, fits[0], fits[1], fits[2], fits[3]);
}

static void
list_events (GbEventLog *log)
{
  for (guint i = 0; i < log->events->len; i++)
    {
      const GbEventRecord *event = &gb_event_log_get (log, i)->event;
      g_autofree char *text = gb_event_log_describe (log, i);
      g_autofree char *line = g_strdup_printf ("id=%u v%u %s | %s", event->kind.id, event->kind.version, text,
                                               log->decoded.message != NULL ? log->decoded.message : "");
      g_autoptr (GString) printable = g_string_new (NULL);

      gb_text_append_printable (printable, line);
      if (log->decoded.fit != GB_EVENT_FITS)
        gb_append_bytes (g_string_append (printable, " | "), event->payload, event->payload_size);
      g_print ("%s\n", printable->str);
    }
}

static void
count_events (GbEventLog *log)
{
  guint64 fits[2][GB_EVENT_HAS_NO_SCHEMA + 1] = { 0 };
  const gint64 start_us = g_get_monotonic_time ();

  for (guint i = 0; i < log->events->len; i++)
    {
      gb_event_log_decode (log, i);
      fits[gb_event_log_get (log, i)->event.kind.style == GB_EVENT_KERNEL][log->decoded.fit]++;
    }
  g_print ("%" G_GINT64_FORMAT " us to find and decode %u events; %" G_GUINT64_FORMAT " damaged schemas\n",
           g_get_monotonic_time () - start_us, log->events->len, gb_schemas_count_damaged (log->schemas));
  print_row ("generic", fits[FALSE]);
  print_row ("kernel", fits[TRUE]);
}

int
main (int argc, char **argv)
{
  gb_built_in_tables_register ();
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  const GPtrArray *notes = gb_schemas_get_notes (log->schemas);
  g_autoptr (GError) error = NULL;
  gboolean wants_list = FALSE;

  setlocale (LC_ALL, "");
  for (int i = 1; i < argc && error == NULL; i++)
    if (strcmp (argv[i], "--list") == 0)
      wants_list = TRUE;
    else if (strcmp (argv[i], "--manifest") == 0 && i + 1 < argc)
      gb_schemas_add_manifests (log->schemas, argv[++i], &error);
    else if (strcmp (argv[i], "--tmf") == 0 && i + 1 < argc)
      gb_schemas_add_format_files (log->schemas, argv[++i], &error);
    else
      gb_event_log_read (log, argv[i]);
  for (guint i = 0; i < notes->len; i++)
    g_printerr ("%s\n", (const char *) notes->pdata[i]);
  if (error != NULL)
    g_printerr ("%s\n", error->message);
  else
    (wants_list ? list_events : count_events) (log);
  return error != NULL;
}
