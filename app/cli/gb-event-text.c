#include "app/cli/gb-event-text.h"

#include <math.h>

#include "model/base/gb-text.h"

const char gb_event_csv_header[] =
  "time,cpu,process_id,thread_id,provider,provider_id,event,task,opcode,id,version,level,keyword,activity_id,"
  "related_activity_id,message,payload,fields\n";

typedef struct
{
  const char *name;
  const char *text; /* NULL if it has none */
  gboolean is_number;
} Cell;

#define N_CELLS 17

typedef struct
{
  Cell cells[N_CELLS];
  char digits[N_CELLS][GB_GUID_TEXT_SIZE];
  guint count;
  char *payload;
} Header;

static void
add_text (Header *header, const char *name, const char *text)
{
  header->cells[header->count++] = (Cell){ name, text };
}

static void
add_number (Header *header, const char *name, gint64 number, gboolean is_known)
{
  g_snprintf (header->digits[header->count], GB_GUID_TEXT_SIZE, "%" G_GINT64_FORMAT, number);
  header->cells[header->count] = (Cell){ name, is_known ? header->digits[header->count] : NULL, TRUE };
  header->count++;
}

static void
add_guid (Header *header, const char *name, const GbGuid *guid)
{
  add_text (header, name,
            gb_guid_is_zero (guid) ? NULL : gb_guid_format (guid, header->digits[header->count]));
}

/* The bytes are given only if the fields do not hold them all. */
static char *
format_payload (const GbEventText *text)
{
  static const char digits[] = "0123456789ABCDEF";
  const GbEventRecord *event = text->event;
  char *hex = text->decoded->fit != GB_EVENT_FITS ? g_malloc0 (2 * event->payload_size + 1) : NULL;

  for (gsize i = 0; hex != NULL && i < event->payload_size; i++)
    {
      hex[2 * i] = digits[event->payload[i] >> 4];
      hex[2 * i + 1] = digits[event->payload[i] & 15];
    }
  return hex;
}

static void
read_header (Header *header, const GbEventText *text)
{
  const GbEventKind *kind = &text->event->kind;

  header->count = 0;
  header->payload = format_payload (text);
  add_number (header, "time", text->record->time_ns, TRUE);
  add_number (header, "cpu", text->record->cpu, TRUE);
  add_number (header, "process_id", text->record->process_id, text->record->process_id != GB_NO_ID);
  add_number (header, "thread_id", text->record->thread_id, text->record->thread_id != GB_NO_ID);
  add_text (header, "provider", text->schema->provider_name);
  add_guid (header, "provider_id", &kind->provider);
  add_text (header, "event", text->schema->event_name);
  add_text (header, "task", text->schema->task_name);
  add_number (header, "opcode", kind->opcode, TRUE);
  add_number (header, "id", kind->id, TRUE);
  add_number (header, "version", kind->version, TRUE);
  add_number (header, "level", kind->level, TRUE);
  g_snprintf (header->digits[header->count], GB_GUID_TEXT_SIZE, "0x%" G_GINT64_MODIFIER "X", kind->keyword);
  add_text (header, "keyword", header->digits[header->count]);
  add_guid (header, "activity_id", &text->event->activity_id);
  add_guid (header, "related_activity_id", &text->event->related_activity_id);
  add_text (header, "message", text->decoded->message);
  add_text (header, "payload", header->payload);
}

static gboolean
has_parts (const GbEventField *field)
{
  return field->kind == GB_EVENT_FIELD_STRUCT || field->kind == GB_EVENT_FIELD_ARRAY;
}

/* Appends the fields at @depth from @index on, as an object or an array, and returns the index after them. */
static guint
append_json_fields (GString *out, const GArray *fields, guint index, guint depth, gboolean is_array)
{
  g_autoptr (GString) value = g_string_new (NULL);

  g_string_append_c (out, is_array ? '[' : '{');
  for (guint first = index;
       index < fields->len && g_array_index (fields, GbEventField, index).depth == depth;)
    {
      const GbEventField *field = &g_array_index (fields, GbEventField, index);

      g_string_append (out, index++ > first ? ", " : "");
      if (!is_array)
        {
          gb_text_append_json (out, field->name != NULL ? field->name : "");
          g_string_append (out, ": ");
        }
      if (has_parts (field))
        {
          index = append_json_fields (out, fields, index, depth + 1, field->kind == GB_EVENT_FIELD_ARRAY);
          continue;
        }
      gb_event_field_append (field, g_string_truncate (value, 0));
      if (field->text != NULL || field->kind == GB_EVENT_FIELD_HEX || !isfinite (field->real))
        gb_text_append_json (out, value->str);
      else
        g_string_append (out, value->str);
    }
  g_string_append_c (out, is_array ? ']' : '}');
  return index;
}

void
gb_event_append_csv (GString *out, const GbEventText *text)
{
  g_autoptr (GString) fields = g_string_new (NULL);
  Header header;

  read_header (&header, text);
  for (guint i = 0; i < header.count; i++)
    {
      gb_text_append_csv (out, header.cells[i].text != NULL ? header.cells[i].text : "", ',',
                          !header.cells[i].is_number);
      g_string_append_c (out, ',');
    }
  append_json_fields (fields, text->decoded->fields, 0, 0, FALSE);
  gb_text_append_csv (out, fields->str, ',', TRUE);
  g_string_append_c (out, '\n');
  g_free (header.payload);
}

void
gb_event_append_json (GString *out, const GbEventText *text)
{
  Header header;

  read_header (&header, text);
  g_string_append_c (out, '{');
  for (const Cell *cell = header.cells; cell < header.cells + header.count; cell++)
    {
      g_string_append (g_string_append (g_string_append_c (out, '"'), cell->name), "\": ");
      if (cell->text == NULL || cell->is_number)
        g_string_append (out, cell->text != NULL ? cell->text : "null");
      else
        gb_text_append_json (out, cell->text);
      g_string_append (out, ", ");
    }
  append_json_fields (g_string_append (out, "\"fields\": "), text->decoded->fields, 0, 0, FALSE);
  g_string_append (out, "}\n");
  g_free (header.payload);
}

/* XML 1.0 has no way to write most control characters. */
static GString *
append_escaped (GString *out, const char *text)
{
  for (; text != NULL && *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar letter = g_utf8_get_char (text);

      if (letter == '<' || letter == '>' || letter == '&' || letter == '"' || letter == '\t' ||
          letter == '\n' || letter == '\r' || (letter >= 0x7f && letter < 0xa0))
        g_string_append_printf (out, "&#%u;", letter);
      else
        g_string_append_unichar (out, letter < ' ' || letter == 0xfffe || letter == 0xffff ? 0xfffd : letter);
    }
  return out;
}

static void
append_xml_system (GString *out, const GbEventText *text)
{
  const GbEventKind *kind = &text->event->kind;
  guint32 nanoseconds = 0;
  g_autoptr (GDateTime) time = gb_trace_get_wall_time (text->trace, text->record->time_ns, &nanoseconds);
  g_autofree char *seconds = time != NULL ? g_date_time_format (time, "%Y-%m-%dT%H:%M:%S") : NULL;
  g_autofree char *zone = time != NULL ? g_date_time_format (time, "%:z") : NULL;
  char guid[GB_GUID_TEXT_SIZE];

  append_escaped (g_string_append (out, "<System><Provider Name=\""), text->schema->provider_name);
  g_string_append_printf (out,
                          "\" "
                          "Guid=\"{%s}\"/><EventID>%u</EventID><Version>%u</Version><Level>%u</"
                          "Level><Task>%u</Task><Opcode>%u</Opcode>"
                          "<Keywords>0x%" G_GINT64_MODIFIER "X</Keywords>",
                          gb_guid_format (&kind->provider, guid), kind->id, kind->version, kind->level,
                          kind->task, kind->opcode, kind->keyword);
  if (time != NULL)
    g_string_append_printf (out, "<TimeCreated SystemTime=\"%s.%09u%s\"/>", seconds, nanoseconds, zone);
  g_string_append_printf (out, "<Correlation ActivityID=\"{%s}\"",
                          gb_guid_format (&text->event->activity_id, guid));
  if (!gb_guid_is_zero (&text->event->related_activity_id))
    g_string_append_printf (out, " RelatedActivityID=\"{%s}\"",
                            gb_guid_format (&text->event->related_activity_id, guid));
  g_string_append_printf (out, "/><Execution ProcessID=\"%u\" ThreadID=\"%u\" ProcessorID=\"%u\"/></System>",
                          text->record->process_id, text->record->thread_id, text->record->cpu);
}

void
gb_event_append_xml (GString *out, const GbEventText *text)
{
  g_autoptr (GString) value = g_string_new (NULL);
  g_autofree char *payload = format_payload (text);

  append_xml_system (
    g_string_append (out, "<Event xmlns=\"http://schemas.microsoft.com/win/2004/08/events/event\">"), text);
  g_string_append (out, "<EventData>");
  for (guint i = 0; i < text->decoded->fields->len; i++)
    {
      const GbEventField *field = &g_array_index (text->decoded->fields, GbEventField, i);

      if (field->depth > 0)
        continue;
      gb_event_field_append (field, g_string_truncate (value, 0));
      append_escaped (g_string_append (out, "<Data Name=\""), field->name);
      g_string_append (append_escaped (g_string_append (out, "\">"), value->str), "</Data>");
    }
  if (payload != NULL)
    g_string_append_printf (out, "<Binary>%s</Binary>", payload);
  append_escaped (g_string_append (out, "</EventData><RenderingInfo Culture=\"en-US\"><Message>"),
                  text->decoded->message);
  append_escaped (g_string_append (out, "</Message><Task>"), text->schema->task_name);
  append_escaped (g_string_append (out, "</Task><Opcode>"), text->schema->opcode_name);
  g_string_append (out, "</Opcode></RenderingInfo></Event>\n");
}
