#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-event-text.h"
#include "app/cli/gb-locale.h"
#include "import/events/gb-event-kind.h"
#include "import/formats/etl/gb-event-stream.h"
#include "import/gb-inputs.h"
#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/trace/gb-events.h"

typedef enum
{
  FORMAT_CSV,
  FORMAT_JSON,
  FORMAT_JSONL,
  FORMAT_XML
} Format;

static const char *const format_names[] = { "csv", "json", "jsonl", "xml", NULL };

typedef struct
{
  guint format;
  GbRange range;
  char **providers;

  GbTrace *trace;
  GHashTable *schemas; /* by kind; NULL for one that is not wanted */
  GbDecodedEvent decoded;
  GbDataWriter *writer;
  GString *scratch;
  gboolean has_match;
} Dump;

static gboolean
is_wanted (const Dump *dump, const GbEventKind *kind, const GbEventSchema *schema)
{
  for (char **name = dump->providers; name != NULL && *name != NULL; name++)
    {
      GbGuid guid;

      if (gb_guid_parse (*name, &guid)
            ? gb_guid_equal (&guid, &kind->provider)
            : schema->provider_name != NULL && gb_text_names_match (*name, schema->provider_name))
        return TRUE;
    }
  return dump->providers == NULL;
}

/* Called at the first event or at the end, so that an earlier failure prints nothing. */
static void
write_head (const Dump *dump)
{
  if (dump->format == FORMAT_CSV)
    gb_event_write_csv_header (dump->writer);
  else if (dump->format == FORMAT_XML)
    g_string_append (gb_data_writer_get_buffer (dump->writer),
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Events>\n");
}

static gboolean
print_event (const GbRecord *record, const GbEventRecord *event, gpointer user_data)
{
  Dump *dump = user_data;
  GbEventDecoder *decoder = gb_trace_get_events (dump->trace)->decoder;
  const GbEventSchema *schema = NULL;

  if (!gb_range_touches (dump->range, record->time_ns, record->time_ns))
    return TRUE;
  if (!g_hash_table_lookup_extended (dump->schemas, &event->kind, NULL, (gpointer *) &schema))
    {
      schema = decoder->find (decoder, &event->kind);
      schema = is_wanted (dump, &event->kind, schema) ? schema : NULL;
      g_hash_table_insert (dump->schemas, gb_event_kind_copy (&event->kind), (gpointer) schema);
    }
  if (schema == NULL)
    return TRUE;
  if (!dump->has_match)
    write_head (dump);
  dump->has_match = TRUE;
  decoder->decode (schema, &event->kind, event->payload, event->payload_size, TRUE, &dump->decoded);
  const GbEventText text = { dump->trace, record, event, schema, &dump->decoded };

  if (dump->format == FORMAT_XML)
    gb_event_append_xml (gb_data_writer_get_buffer (dump->writer), &text);
  else
    gb_event_write (dump->writer, &text, dump->scratch);
  return !ferror (stdout);
}

static gboolean
print_events (GbTrace *trace, gpointer user_data, GError **error)
{
  g_autoptr (GHashTable) schemas =
    g_hash_table_new_full (gb_event_kind_hash, gb_event_kind_equal, g_free, NULL);
  Dump *dump = user_data;
  g_autoptr (GString) scratch = g_string_new (NULL);

  if (!gb_trace_get_recorder (trace)->has_events)
    {
      g_autofree char *text = gb_trace_get_recorder (trace)->explain_no_events (gb_trace_get_path (trace));

      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, text);
      return FALSE;
    }
  if (!gb_cli_check_range (trace, dump->range, error))
    return FALSE;
  dump->trace = trace;
  dump->schemas = schemas;
  dump->scratch = scratch;
  dump->writer = gb_cli_new_writer (dump->format == FORMAT_CSV ? GB_OUTPUT_CSV : GB_OUTPUT_JSON);

  g_autoptr (GbInputs) inputs = gb_inputs_open (gb_trace_get_path (trace), error);
  gboolean is_read = inputs != NULL && gb_inputs_unpack (inputs, NULL, error) != NULL &&
                     gb_event_stream_read (inputs->items, print_event, dump, error) &&
                     gb_inputs_check_unchanged (inputs, error);

  gb_decoded_event_clear (&dump->decoded);
  if (is_read && !dump->has_match)
    write_head (dump);
  if (is_read && dump->format == FORMAT_XML)
    g_string_append (gb_data_writer_get_buffer (dump->writer), "</Events>\n");
  gb_data_writer_free (dump->writer);
  if (is_read && !dump->has_match && dump->providers != NULL)
    gb_cli_complain (_ ("no event here is of those providers; “goldbar-cli system” lists the trace’s"));
  if (is_read && gb_trace_is_damaged (trace))
    gb_cli_complain (
      _ ("data was lost or damaged in this trace, so events are missing; see “goldbar-cli info”"));
  return is_read;
}

static gboolean
run (char **arguments, GError **error)
{
  g_autofree char *format = NULL;
  g_autofree char *range = NULL;
  g_auto (GStrv) providers = NULL;
  const GOptionEntry options[] = {
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format, N_ ("csv (the default), json for JSON Lines, or xml"),
      N_ ("FORMAT") },
    { "range", 0, 0, G_OPTION_ARG_FILENAME, &range,
      N_ ("The time to look at, such as 1.5s 2s; by default all"), N_ ("FROM TO") },
    { "provider", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &providers,
      N_ ("Only this provider, by name or GUID; may be repeated"), N_ ("NAME") },
    { NULL },
  };
  g_autofree char *path =
    gb_cli_parse (&gb_command_dump, arguments, (const GOptionEntry *const[]){ options, NULL }, NULL, error);
  Dump dump = { .range = { -GB_TIME_LIMIT, GB_TIME_LIMIT }, .providers = providers };

  gb_locale_use_plain ();
  return path != NULL && gb_cli_parse_format (format, format_names, &dump.format, error) &&
         (range == NULL || gb_cli_parse_range (range, &dump.range, error)) &&
         gb_cli_with_trace (path, print_events, &dump, error);
}

const GbCommand gb_command_dump = {
  "dump",
  "TRACE",
  N_ ("Print every event, decoded, in time order."),
  N_ ("Samples, switches and stacks are events too. An event that its schema does not cover has its payload "
      "in hex.\n\n"
      "Examples:\n"
      "  goldbar-cli dump trace.etl --format json --provider Microsoft-Windows-DotNETRuntime\n"
      "  goldbar-cli dump trace.etl --format xml --manifest mine.man --range 2s 3s\n"),
  run,
};
